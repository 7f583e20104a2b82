#include "runtime/batch.h"

#include "clast/device.h"
#include "options/workarounds.h"
#include "support/os/exit_gate.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

namespace clast::runtime {
namespace {

/// A pool has this many sets, and this many descriptors of each type.
constexpr uint32_t poolCapacity = 1024;
/// Waking from sleep takes 30 to 100 microseconds, which matters only to a wait shorter than this.
constexpr uint64_t spinningTime = 10'000'000;
/// Between looks at a fence, a wait sleeps for this share of the time that it has taken so far.
constexpr uint64_t napsPerWait = 256;
constexpr uint64_t shortestNap = 50'000;
constexpr uint64_t longestNap = 5'000'000;
/// With a marker, the fence only tells of a lost device, which is no news that short work needs.
/// So such work has none, which spares the host the interrupt that signals it.
constexpr uint64_t markerOnlyTime = 10'000'000;
/// An exit must be able to get a waiting thread out of the driver.
constexpr uint64_t longestDriverWait = 100'000'000;

bool resetsQueriesOnHost(const Device &device) {
  return device.adapter().vulkanFeatures.hostQueryReset.hostQueryReset;
}

} // namespace

Outcome<std::shared_ptr<Batch>> Batch::create(Device &device) {
  auto batch = std::make_shared<Batch>(device);
  CLAST_TRY(batch->allocateCommands(VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    VK_COMMAND_BUFFER_LEVEL_PRIMARY));
  // The validation layer takes work for unfinished until it has seen the fence.
  if (target::applies(device.adapter().workarounds, "watch-marker") &&
      !device.instance().isValidating()) {
    CLAST_TRY_ASSIGN(batch->marker, Buffer::create(device, sizeof submissions, Placement::Host));
    std::memset(batch->marker->hostData(), 0, sizeof submissions);
  }
  CLAST_TRY(batch->begin());
  return batch;
}

Outcome<std::shared_ptr<Batch>> Batch::createForReplay(Device &device) {
  auto batch = std::make_shared<Batch>(device);
  CLAST_TRY(batch->allocateCommands(0, VK_COMMAND_BUFFER_LEVEL_SECONDARY));
  VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &nothing};
  CLAST_TRY(check(device.vk().BeginCommandBuffer(batch->commands, &info), "record commands"));
  return batch;
}

Status Batch::allocateCommands(VkCommandPoolCreateFlags flags, VkCommandBufferLevel level) {
  const DeviceFunctions &vk = device.vk();
  VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, flags,
                               device.adapter().queueFamily};
  CLAST_TRY_ASSIGN(commandPool, device.create(vk.CreateCommandPool, vk.DestroyCommandPool, pool,
                                              "create a command pool"));
  VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                     commandPool, level, 1};
  return check(vk.AllocateCommandBuffers(device.handle(), &buffer, &commands),
               "create a command buffer");
}

bool Batch::hasWrittenMarker() const {
  return writesMarker && std::atomic_ref(*reinterpret_cast<uint32_t *>(marker->hostData()))
                                 .load(std::memory_order_acquire) == submissions;
}

Status Batch::createFence() const {
  const DeviceFunctions &vk = device.vk();
  const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  if (!fence) {
    CLAST_TRY_ASSIGN(fence, device.create(vk.CreateFence, vk.DestroyFence, info, "create a fence"));
  }
  return {};
}

/// It follows all that has been submitted by now, later batches too.
Status Batch::sendLateFence() const {
  std::lock_guard lock(device.vulkanQueueMutex());
  if (fenceIsSent)
    return {};
  CLAST_TRY(createFence());
  CLAST_TRY(check(device.vk().QueueSubmit(submittedTo, 0, nullptr, fence), "submit work"));
  fenceIsSent = true;
  return {};
}

bool Batch::isReusable(Ticket completed) const {
  if (!writesMarker)
    return true;
  if (fenceIsSent)
    return device.vk().GetFenceStatus(device.handle(), fence) == VK_SUCCESS;
  // The marker's own command may still be running, but not once a later batch has ended, as each
  // ends with a barrier.
  return ticket < completed;
}

Status Batch::begin() {
  const DeviceFunctions &vk = device.vk();
  VkFence handle = fence;
  if (fenceIsSent)
    CLAST_TRY(check(vk.ResetFences(device.handle(), 1, &handle), "reset a fence"));
  fenceIsSent = writesMarker = false;
  CLAST_TRY(check(vk.ResetCommandPool(device.handle(), commandPool, 0), "reset a command pool"));
  for (; poolsInUse != 0; --poolsInUse)
    vk.ResetDescriptorPool(device.handle(), descriptorPools[poolsInUse - 1], 0);
  if (queries && !stamps.empty() && resetsQueriesOnHost(device))
    vk.ResetQueryPool(device.handle(), queries, 0, stamps.size());
  descriptorsLeft = commandCount = scratchBytes = 0;
  writesForHost = false;
  stamps.clear();
  VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return check(vk.BeginCommandBuffer(commands, &info), "record commands");
}

void Batch::release() {
  keptAlive.clear();
  completions.clear();
  hostWrites.clear();
  awaited.clear();
  externalWait = externalSignal = nullptr;
}

Status Batch::submit(VkQueue queue, VkSemaphore timeline) {
  ++submissions;
  // The marker comes before the signal, whose semaphore has to outlive that.
  writesMarker = marker && !externalSignal;
  if (writesMarker)
    device.vk().CmdUpdateBuffer(commands, marker->handle(), marker->base(), sizeof submissions,
                                &submissions);
  else
    CLAST_TRY(createFence());
  CLAST_TRY(check(device.vk().EndCommandBuffer(commands), "record commands"));
  std::vector<VkSemaphore> waits;
  std::vector<uint64_t> tickets;
  for (const Awaited &work : awaited) {
    waits.push_back(work.timeline);
    tickets.push_back(work.ticket);
  }
  if (externalWait) {
    waits.push_back(externalWait->handle());
    tickets.push_back(0);
  }
  std::array<VkSemaphore, 2> signaled{timeline};
  uint32_t signals = timeline != VK_NULL_HANDLE;
  if (externalSignal)
    signaled[signals++] = externalSignal->handle();
  // A binary semaphore ignores its value.
  const uint64_t signaledValues[] = {ticket, ticket};
  const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             nullptr,
                                             uint32_t(tickets.size()),
                                             tickets.data(),
                                             signals,
                                             signaledValues};
  const std::vector<VkPipelineStageFlags> stages(waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .pNext = timeline || !awaited.empty() ? &values : nullptr,
                    .waitSemaphoreCount = uint32_t(waits.size()),
                    .pWaitSemaphores = waits.data(),
                    .pWaitDstStageMask = stages.data(),
                    .commandBufferCount = 1,
                    .pCommandBuffers = &commands,
                    .signalSemaphoreCount = signals,
                    .pSignalSemaphores = signaled.data()};
  submitTime = hostTime();
  submittedTo = queue;
  fenceIsSent = !writesMarker;
  std::lock_guard lock(device.vulkanQueueMutex());
  return check(device.vk().QueueSubmit(queue, 1, &info, fenceIsSent ? VkFence(fence) : VkFence()),
               "submit work");
}

Outcome<bool> Batch::wait(uint64_t nanoseconds) const {
  if (nanoseconds == 0)
    return askDriver(0);
  const uint64_t start = hostTime();
  while (!device.adapter().isCpu() && nanoseconds == UINT64_MAX &&
         hostTime() - start < spinningTime) {
    CLAST_TRY_ASSIGN(bool isDone, askDriver(0));
    if (isDone)
      return true;
  }
  const bool polls = target::applies(device.adapter().workarounds, "poll-fences");
  while (true) {
    CLAST_TRY_ASSIGN(bool isDone, askDriver(polls ? 0 : std::min(nanoseconds, longestDriverWait)));
    if (isDone)
      break;
    const uint64_t waited = hostTime() - start;
    if (waited >= nanoseconds)
      return false;
    os::yieldToExit();
    if (polls)
      std::this_thread::sleep_for(
          std::chrono::nanoseconds(std::clamp(waited / napsPerWait, shortestNap, longestNap)));
  }
  return true;
}

Outcome<bool> Batch::askDriver(uint64_t nanoseconds) const {
  if (hasWrittenMarker())
    return true;
  if (writesMarker && nanoseconds == 0 && hostTime() - submitTime < markerOnlyTime)
    return false;
  if (!fenceIsSent)
    CLAST_TRY(sendLateFence());
  VkFence handle = fence;
  VkResult result = nanoseconds == 0
                        ? device.vk().GetFenceStatus(device.handle(), handle)
                        : device.vk().WaitForFences(device.handle(), 1, &handle, true, nanoseconds);
  CLAST_TRY(check(result, "wait for the device"));
  return result == VK_SUCCESS;
}

Status Batch::addDescriptorPool() {
  std::vector<VkDescriptorPoolSize> sizes;
  for (int type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER; ++type)
    if (type != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
      sizes.push_back({static_cast<VkDescriptorType>(type), poolCapacity});
  VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = poolCapacity,
                                  .poolSizeCount = uint32_t(sizes.size()),
                                  .pPoolSizes = sizes.data()};
  CLAST_TRY_ASSIGN(Owned<VkDescriptorPool> pool, device.create(device.vk().CreateDescriptorPool,
                                                               device.vk().DestroyDescriptorPool,
                                                               info, "create a descriptor pool"));
  descriptorPools.push_back(std::move(pool));
  return {};
}

Outcome<VkDescriptorSet> Batch::allocateSet(VkDescriptorSetLayout layout,
                                            uint32_t descriptorCount) {
  if (descriptorCount > descriptorsLeft) {
    if (poolsInUse == descriptorPools.size())
      CLAST_TRY(addDescriptorPool());
    ++poolsInUse;
    descriptorsLeft = poolCapacity;
  }
  descriptorsLeft -= std::min(descriptorCount, descriptorsLeft);
  VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                   descriptorPools[poolsInUse - 1], 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  CLAST_TRY(check(device.vk().AllocateDescriptorSets(device.handle(), &info, &set),
                  "allocate descriptors"));
  return set;
}

Status Batch::writeStamp(Stamp stamp) {
  const DeviceFunctions &vk = device.vk();
  if (!queries && device.adapter().timestampBits != 0) {
    VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                               .queryType = VK_QUERY_TYPE_TIMESTAMP,
                               .queryCount = maxStamps};
    CLAST_TRY_ASSIGN(
        queries, device.create(vk.CreateQueryPool, vk.DestroyQueryPool, info, "create timestamps"));
    if (resetsQueriesOnHost(device))
      vk.ResetQueryPool(device.handle(), queries, 0, maxStamps);
  }
  if (queries) {
    if (stamps.empty() && !resetsQueriesOnHost(device))
      vk.CmdResetQueryPool(commands, queries, 0, maxStamps);
    vk.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, stamps.size());
  }
  stamps.push_back(std::move(stamp));
  return {};
}

Outcome<std::vector<uint64_t>> Batch::readStamps() const {
  std::vector<uint64_t> ticks(queries ? stamps.size() : 0);
  if (!ticks.empty())
    CLAST_TRY(check(device.vk().GetQueryPoolResults(
                        device.handle(), queries, 0, ticks.size(), ticks.size() * sizeof(uint64_t),
                        ticks.data(), sizeof(uint64_t),
                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                    "read timestamps"));
  return ticks;
}

} // namespace clast::runtime
