#include "runtime/stream.h"

#include <algorithm>

namespace clast::runtime {
namespace {

constexpr uint32_t maxCommandsPerBatch = 256;
constexpr size_t maxBatchesInFlight = 32;
constexpr uint64_t maxScratchBytes = uint64_t{64} << 20;
/// Past this many, a barrier is cheaper than the search for conflicts.
constexpr size_t maxPendingAccesses = 128;
/// Submitting at most this often keeps its cost to a small share of the host's time.
constexpr uint64_t submitInterval = 100'000;

constexpr VkPipelineStageFlags workStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags reads =
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;

} // namespace

Stream::Stream(Device &device, uint32_t queueIndex) : device(device), clock(device) {
  const Adapter &adapter = device.adapter();
  device.vk().GetDeviceQueue(device.handle(), adapter.queueFamily,
                             queueIndex % adapter.queuesInFamily, &queue);
}

Stream::~Stream() {
  // Completions are dropped: the memory that they would write may be gone.
  if (!inFlight.empty())
    (void)inFlight.back()->wait(UINT64_MAX);
  // The device may be past a marker and still in its batch, or in another stream's wait for this.
  if (lastSubmitted != 0)
    device.vk().DeviceWaitIdle(device.handle());
}

void Stream::meet(Stream &other) {
  peers.push_back({&other});
  other.peers.push_back({this});
}

Status Stream::follow(Stream &other, Ticket ticket) {
  if (&other == this || ticket <= other.completed())
    return {};
  CLAST_TRY(follow(*std::ranges::find(peers, &other, &Peer::stream), ticket));
  // Even a command that records nothing must now get a ticket that is not complete too early.
  CLAST_TRY(record({}));
  return {};
}

Status Stream::followUses(const Access &access) {
  for (const Peer &peer : peers)
    CLAST_TRY(follow(*peer.stream, peer.stream->footprints.lastConflict(access)));
  return {};
}

void Stream::tendOthers() {
  // A stream remembers its own failures.
  for (const Peer &peer : peers) {
    Stream &other = *peer.stream;
    if (!other.isIdle() && other.retire() && other.isSubmitted(other.lastNoticeable))
      (void)other.submit();
  }
}

Status Stream::followConflicts(std::span<const Access> accesses) {
  for (Peer &peer : peers) {
    if (peer.stream->isIdle())
      continue;
    Ticket last = 0;
    for (const Access &access : accesses)
      last = std::max(last, peer.stream->footprints.lastConflict(access));
    CLAST_TRY(follow(peer, last));
  }
  return {};
}

Status Stream::follow(Peer &peer, Ticket ticket) {
  Stream &other = *peer.stream;
  if (ticket <= std::max(peer.followed, other.completed()))
    return {};
  CLAST_TRY(other.retire());
  if (ticket <= other.completed())
    return {};
  // A semaphore holds up a whole batch, so the commands before it go ahead.
  CLAST_TRY(submit());
  CLAST_TRY(other.announce(ticket));
  CLAST_TRY(openBatch());
  open->awaited.push_back({&other, ticket, other.timeline});
  peer.followed = ticket;
  return {};
}

Status Stream::announce(Ticket ticket) {
  if (!timeline) {
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo creation{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    CLAST_TRY_ASSIGN(timeline,
                     device.create(device.vk().CreateSemaphore, device.vk().DestroySemaphore,
                                   creation, "create a semaphore"));
    // Later batches set it themselves.
    VkSemaphore handle = timeline;
    const VkTimelineSemaphoreSubmitInfo value{.sType =
                                                  VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                              .signalSemaphoreValueCount = 1,
                                              .pSignalSemaphoreValues = &lastSubmitted};
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = &value,
                            .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &handle};
    std::lock_guard lock(device.vulkanQueueMutex());
    if (lastSubmitted != 0)
      CLAST_TRY(
          remember(check(device.vk().QueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "submit work")));
  }
  return isSubmitted(ticket) ? Status() : submit();
}

Status Stream::remember(Status status) {
  if (!status && !failure)
    failure = status.error();
  return status;
}

Status Stream::openBatch() {
  if (failure)
    return *failure;
  if (open)
    return {};
  // Another thread may still be waiting on the fence of a batch that has been retired.
  auto unshared = std::ranges::find_if(spare, [&](const std::shared_ptr<Batch> &batch) {
    return batch.use_count() == 1 && batch->isReusable(lastCompleted);
  });
  if (unshared == spare.end()) {
    CLAST_TRY_ASSIGN(open, Batch::create(device));
    return {};
  }
  CLAST_TRY((*unshared)->begin());
  open = std::move(*unshared);
  spare.erase(unshared);
  return {};
}

bool Stream::conflicts(std::span<const Access> accesses) const {
  for (const Access &access : accesses)
    for (const PendingAccess &earlier : pending)
      if ((earlier.memory == access.memory || !earlier.memory || !access.memory) &&
          (earlier.write || access.write) && earlier.begin < access.end &&
          access.begin < earlier.end)
        return true;
  return false;
}

void Stream::barrier(VkPipelineStageFlags extraStage, VkAccessFlags extraAccess) {
  VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, writes,
                         reads | writes | extraAccess};
  device.vk().CmdPipelineBarrier(open->commands, workStages, workStages | extraStage, 0, 1, &memory,
                                 0, nullptr, 0, nullptr);
  pending.clear();
  barrierDue = false;
}

void Stream::giveLayout(Image &image) {
  VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .dstAccessMask = reads | writes,
                                  .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                  .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = image.handle(),
                                  .subresourceRange = Image::everything};
  device.vk().CmdPipelineBarrier(open->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, workStages, 0,
                                 0, nullptr, 0, nullptr, 1, &transition);
}

Outcome<Batch *> Stream::record(std::span<const Access> accesses) {
  if (open && !recorded &&
      (open->commandCount >= maxCommandsPerBatch || open->stamps.size() + 2 > Batch::maxStamps))
    CLAST_TRY(submit());
  CLAST_TRY(followConflicts(accesses));
  CLAST_TRY(openBatch());
  ++open->commandCount;
  lastNoticeable = ticket();

  bool startsTiming = timed.timing && !timingStarted;
  if (!pending.empty() &&
      (barrierDue || startsTiming || pending.size() > maxPendingAccesses || conflicts(accesses)))
    barrier();
  for (const Access &access : accesses) {
    // An image gets its layout only once, so that is left to the first replay.
    if (recorded) {
      recorded->push_back(access);
    } else if (access.image && access.image->handle() && access.image->takeFirstUse()) {
      giveLayout(*access.image);
      Access transition = access;
      transition.write = true;
      footprints.add(transition, ticket());
    }
    if (!peers.empty())
      footprints.add(access, ticket());
    pending.push_back({access.memory, access.begin, access.end, access.write});
    open->keptAlive.push_back(access.object);
    open->writesForHost |= access.write && access.hostCanReach;
  }
  if (startsTiming) {
    CLAST_TRY(open->writeStamp({timed.timing}));
    timingStarted = true;
  }
  return open.get();
}

void Stream::splitCommand(std::span<const Access> accesses) {
  barrier();
  for (const Access &access : accesses)
    pending.push_back({access.memory, access.begin, access.end, access.write});
}

Status Stream::beginRecording() {
  CLAST_TRY_ASSIGN(open, Batch::createForReplay(device));
  recorded.emplace();
  return {};
}

Outcome<Recording> Stream::endRecording() {
  CLAST_TRY(check(device.vk().EndCommandBuffer(open->commands), "record commands"));
  Recording recording{std::move(open)};
  auto group = [](const Access &access) { return std::pair(access.memory, access.write); };
  std::ranges::sort(*recorded, {}, group);
  std::vector<Access> &merged = recording.accesses;
  for (const Access &access : *recorded) {
    if (merged.empty() || group(merged.back()) != group(access))
      merged.push_back(access);
    merged.back().begin = std::min(merged.back().begin, access.begin);
    merged.back().end = std::max(merged.back().end, access.end);
    merged.back().hostCanReach |= access.hostCanReach;
  }
  return recording;
}

Status Stream::replay(const std::shared_ptr<const Recording> &recording) {
  CLAST_TRY_ASSIGN(auto *batch, record(recording->accesses));
  batch->keptAlive.push_back(recording);
  device.vk().CmdExecuteCommands(batch->commands, 1, &recording->batch->commands);
  return {};
}

Outcome<std::shared_ptr<Buffer>> Stream::scratch(uint64_t size, Placement placement) {
  if (recorded)
    return Buffer::createScratch(device, size, placement);
  while (!isIdle() && scratchBytes() + size > maxScratchBytes)
    CLAST_TRY(waitForOldest());
  Outcome<std::shared_ptr<Buffer>> buffer = Buffer::createScratch(device, size, placement);
  if (!buffer && !areAllIdle()) {
    CLAST_TRY(finishAll());
    buffer = Buffer::createScratch(device, size, placement);
  }
  CLAST_TRY(openBatch());
  open->scratchBytes += buffer ? size : 0;
  return buffer;
}

void Stream::beginTiming(std::shared_ptr<Timing> timing) {
  timing->submitted = hostTime();
  timed = {std::move(timing), true};
  timingStarted = false;
}

Status Stream::endTiming() {
  Status status;
  if (!timingStarted && isIdle()) {
    // The host did all of the work itself.
    timed.timing->start = std::max(timed.timing->submitted, lastStampTime);
    timed.timing->end = lastStampTime = std::max(hostTime(), timed.timing->start);
  } else {
    if (!timingStarted || !hasOpenWork())
      if (Outcome<Batch *> batch = record({}); !batch)
        status = batch.error();
    if (status)
      status = open->writeStamp(timed);
    barrierDue = true;
    lastNoticeable = ticket();
  }
  timed = {};
  return status;
}

void Stream::noteHostWrite(std::span<const std::byte> bytes) {
  open->hostWrites.push_back(bytes);
  timed.endsOnHost = true;
}

bool Stream::willWrite(std::span<const std::byte> hostBytes) const {
  auto writesThem = [&](const std::shared_ptr<Batch> &batch) {
    return batch && std::ranges::any_of(batch->hostWrites, [&](std::span<const std::byte> bytes) {
             return std::less()(bytes.data(), hostBytes.data() + hostBytes.size()) &&
                    std::less()(hostBytes.data(), bytes.data() + bytes.size());
           });
  };
  return writesThem(open) || std::ranges::any_of(inFlight, writesThem);
}

Status Stream::finishOtherWriters(std::span<const std::byte> hostBytes) {
  for (const Peer &peer : peers)
    if (peer.stream->willWrite(hostBytes))
      CLAST_TRY(peer.stream->finish());
  return {};
}

Status Stream::submit() {
  if (failure)
    return *failure;
  if (recorded)
    return Failure{Fault::Unsupported, "work that needs the host cannot be recorded"};
  if (!hasOpenWork())
    return {};
  if (inFlight.size() >= maxBatchesInFlight)
    CLAST_TRY(waitForOldest());
  if (open->writesForHost)
    barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
  else
    barrier();
  open->ticket = lastSubmitted + 1;
  CLAST_TRY(remember(open->submit(queue, timeline)));
  device.noteUse();
  lastSubmitted = open->ticket;
  lastSubmitTime = open->submitTime;
  inFlight.push_back(std::move(open));
  return {};
}

Status Stream::submitIfWorthwhile() {
  if (hostTime() - lastSubmitTime < submitInterval)
    return {};
  CLAST_TRY(retire());
  return inFlight.size() < 2 ? submit() : Status();
}

Status Stream::resolveStamps(const Batch &batch) {
  CLAST_TRY_ASSIGN(std::vector<uint64_t> times, batch.readStamps());
  if (!times.empty())
    clock.toHostTime(times, std::max(batch.submitTime, lastStampTime));
  for (size_t index = 0; index < batch.stamps.size(); ++index) {
    const Batch::Stamp &stamp = batch.stamps[index];
    Timing &timing = *stamp.timing;
    uint64_t time = !times.empty() ? times[index] : stamp.isEnd ? hostTime() : batch.submitTime;
    if (stamp.isEnd) {
      // Later stamps of the batch were taken before the host's copy, and keep their distances.
      bool isLast = index + 1 == batch.stamps.size();
      timing.end = std::max({time, timing.start, stamp.endsOnHost && isLast ? hostTime() : 0});
      lastStampTime = timing.end;
    } else {
      timing.submitted = batch.submitTime;
      timing.start = lastStampTime = std::max(time, lastStampTime);
    }
  }
  return {};
}

/// The device has ended that work, or this batch would not have run; its completions come first.
Status Stream::retireAwaited(const Batch &batch) {
  for (const Batch::Awaited &work : batch.awaited) {
    Stream *other = work.stream;
    while (other->completed() < work.ticket) {
      if (other->failure)
        return *other->failure;
      CLAST_TRY(other->inFlight.front()->wait(UINT64_MAX));
      CLAST_TRY(other->retireOldest());
    }
    lastStampTime = std::max(lastStampTime, other->lastStampTime);
  }
  return {};
}

Status Stream::retireOldest() try {
  CLAST_TRY(remember(retireAwaited(*inFlight.front())));
  // Kept even if the rest fails: the device may be past its marker and still in it.
  const std::shared_ptr<Batch> batch = spare.emplace_back(inFlight.front());
  inFlight.pop_front();
  for (const std::function<void()> &completion : batch->completions)
    completion();
  CLAST_TRY(remember(resolveStamps(*batch)));
  lastCompleted = batch->ticket;
  footprints.forgetUpTo(lastCompleted);
  batch->release();
  return {};
} catch (const std::bad_alloc &) {
  // A read may have been left undone.
  return remember(Failure{Fault::OutOfHostMemory, "out of memory"});
}

Status Stream::retire() {
  while (!failure && !inFlight.empty()) {
    Outcome<bool> ended = inFlight.front()->wait(0);
    if (!ended)
      return remember(ended.error());
    if (!*ended)
      break;
    CLAST_TRY(retireOldest());
  }
  if (failure)
    return *failure;
  // It stays, so that no read completes later into memory that its caller has given up.
  if (device.instance().validationFailed())
    return remember(Failure{Fault::DeviceLost, "the Vulkan validation layer reported a fault"});
  return {};
}

Status Stream::waitForOldest() {
  if (inFlight.empty())
    CLAST_TRY(submit());
  if (!failure && !inFlight.empty())
    if (Outcome<bool> ended = inFlight.front()->wait(UINT64_MAX); !ended)
      return remember(ended.error());
  return retire();
}

Status Stream::finish() {
  CLAST_TRY(submit());
  while (!inFlight.empty())
    CLAST_TRY(waitForOldest());
  return {};
}

Status Stream::finishAll() {
  for (const Peer &peer : peers)
    CLAST_TRY(peer.stream->finish());
  return finish();
}

bool Stream::areAllIdle() const {
  return isIdle() && std::ranges::all_of(peers, &Stream::isIdle, &Peer::stream);
}

uint64_t Stream::scratchBytes() const {
  uint64_t total = open ? open->scratchBytes : 0;
  for (const std::shared_ptr<Batch> &batch : inFlight)
    total += batch->scratchBytes;
  return total;
}

std::shared_ptr<const Batch> Stream::lastInFlightUpTo(Ticket ticket) const {
  auto later = std::ranges::upper_bound(inFlight, ticket, {}, &Batch::ticket);
  return later == inFlight.begin() ? nullptr : *std::prev(later);
}

} // namespace clast::runtime
