#include "runtime/queue.h"

#include "runtime/device_copy.h"
#include "runtime/dispatch.h"
#include "runtime/external_memory.h"
#include "runtime/transfers.h"

namespace clast::runtime {
namespace {

bool isEmpty(const Extent &extent) { return extent[0] == 0 || extent[1] == 0 || extent[2] == 0; }

HostBox packedBox(const void *data, const Extent &extent) {
  return {static_cast<std::byte *>(const_cast<void *>(data)), Pitches::packed(extent)};
}

} // namespace

struct Queue::Shared {
  std::recursive_timed_mutex mutex;
  Transfers::Shared transfers;
};

Queue::Queue(Device &device, uint32_t index, std::shared_ptr<Shared> withOthers)
    : device(device), shared(std::move(withOthers)), mutex(shared->mutex),
      stream(std::make_unique<Stream>(device, index)),
      transfers(std::make_unique<Transfers>(device, *stream, shared->transfers)) {}

std::vector<std::unique_ptr<Queue>> Queue::createAll(Device &device, uint32_t count) {
  auto shared = std::make_shared<Shared>();
  std::vector<std::unique_ptr<Queue>> queues;
  for (uint32_t index = 0; index < count; ++index) {
    std::unique_ptr<Queue> queue(new Queue(device, index, shared));
    for (const std::unique_ptr<Queue> &earlier : queues)
      queue->stream->meet(*earlier->stream);
    queues.push_back(std::move(queue));
  }
  return queues;
}

Queue::~Queue() = default;

Status Queue::write(const BufferRange &to, const void *from) {
  Extent extent{to.size, 1, 1};
  return write(BufferBox{to.buffer, to.offset}, packedBox(from, extent), extent);
}

Status Queue::read(const BufferRange &from, void *to) {
  Extent extent{from.size, 1, 1};
  return read(BufferBox{from.buffer, from.offset}, packedBox(to, extent), extent);
}

Status Queue::write(const std::shared_ptr<Image> &to, const void *from) {
  Extent extent = extentOf(to->description());
  return write(ImageBox{to}, packedBox(from, extent), extent);
}

Status Queue::read(const std::shared_ptr<Image> &from, void *to) {
  Extent extent = extentOf(from->description());
  return read(ImageBox{from}, packedBox(to, extent), extent);
}

Status Queue::write(const DeviceBox &to, const HostBox &from, const Extent &extent) {
  std::lock_guard lock(mutex);
  return isEmpty(extent) ? Status() : transfers->write(to, from, extent);
}

Status Queue::read(const DeviceBox &from, const HostBox &to, const Extent &extent) {
  std::lock_guard lock(mutex);
  return isEmpty(extent) ? Status() : transfers->read(from, to, extent);
}

Status Queue::copy(const DeviceBox &to, const DeviceBox &from, const Extent &extent) {
  std::lock_guard lock(mutex);
  return isEmpty(extent) ? Status() : recordCopy(device, *stream, to, from, extent);
}

Status Queue::fill(const DeviceBox &to, std::span<const uint8_t> pattern, const Extent &extent) {
  std::lock_guard lock(mutex);
  return isEmpty(extent) ? Status() : recordFill(device, *stream, to, pattern, extent);
}

Status Queue::launch(const Launch &launch) {
  std::lock_guard lock(mutex);
  return recordLaunch(*stream, launch);
}

Outcome<std::shared_ptr<const Recording>>
Queue::record(Device &device, const std::function<Status(Queue &)> &work) {
  Queue recorder(device, 0, std::make_shared<Shared>());
  CLAST_TRY(recorder.stream->beginRecording());
  CLAST_TRY(work(recorder));
  CLAST_TRY_ASSIGN(Recording recording, recorder.stream->endRecording());
  return std::make_shared<const Recording>(std::move(recording));
}

Status Queue::replay(const std::shared_ptr<const Recording> &recording) {
  std::lock_guard lock(mutex);
  return stream->replay(recording);
}

void Queue::registerPinned(const std::shared_ptr<Buffer> &buffer) {
  std::lock_guard lock(mutex);
  transfers->registerPinned(buffer);
}

bool Queue::isPinned(const HostBox &box, const Extent &extent) {
  std::lock_guard lock(mutex);
  return transfers->asPinned(box, extent).has_value();
}

Outcome<std::shared_ptr<const Timing>> Queue::timed(const std::function<Status()> &work) {
  std::lock_guard lock(mutex);
  auto timing = std::make_shared<Timing>();
  stream->beginTiming(timing);
  Status worked = work();
  CLAST_TRY(stream->endTiming());
  CLAST_TRY(std::move(worked));
  return std::shared_ptr<const Timing>(timing);
}

Status Queue::follow(Queue &other, Ticket ticket) {
  std::lock_guard lock(mutex);
  return stream->follow(*other.stream, ticket);
}

Status Queue::followUses(const DeviceBox &box, const Extent &extent, bool hostWrites) {
  std::lock_guard lock(mutex);
  return isEmpty(extent) ? Status() : stream->followUses(accessOf(box, extent, hostWrites));
}

Status Queue::waitFor(std::shared_ptr<ExternalSemaphore> semaphore) {
  std::lock_guard lock(mutex);
  // A semaphore holds up a whole batch, so the commands before it go ahead.
  CLAST_TRY(stream->submit());
  CLAST_TRY_ASSIGN(auto *batch, stream->record({}));
  batch->externalWait = std::move(semaphore);
  return stream->submit();
}

Status Queue::signal(std::shared_ptr<ExternalSemaphore> semaphore) {
  std::lock_guard lock(mutex);
  CLAST_TRY_ASSIGN(auto *batch, stream->record({}));
  batch->externalSignal = std::move(semaphore);
  return stream->submit();
}

Status Queue::handOver(const DeviceBox &box, bool acquires) {
  std::lock_guard lock(mutex);
  return recordHandover(device, *stream, box, acquires);
}

Ticket Queue::noticeableTicket() {
  std::lock_guard lock(mutex);
  return stream->noticeableTicket();
}

Ticket Queue::ticket() {
  std::lock_guard lock(mutex);
  return stream->ticket();
}

Outcome<Ticket> Queue::poll() {
  std::lock_guard lock(mutex);
  CLAST_TRY(stream->retire());
  return stream->completed();
}

Status Queue::flush() {
  std::lock_guard lock(mutex);
  return stream->submit();
}

Status Queue::flushIfWorthwhile() {
  std::lock_guard lock(mutex);
  return stream->submitIfWorthwhile();
}

Status Queue::wait(Ticket ticket) {
  std::unique_lock lock(mutex);
  if (!stream->isSubmitted(ticket))
    CLAST_TRY(stream->submit());
  while (true) {
    CLAST_TRY(stream->retire());
    std::shared_ptr<const Batch> oldest = stream->lastInFlightUpTo(stream->completed() + 1);
    if (!oldest || stream->completed() >= ticket)
      return {};
    // Time that would be spent waiting takes these costs out of the next command's latency.
    (void)stream->openBatch();
    stream->tendOthers();
    // Other threads may queue work meanwhile.
    lock.unlock();
    CLAST_TRY(oldest->wait(UINT64_MAX));
    lock.lock();
  }
}

bool Queue::settle(Ticket ticket, std::chrono::nanoseconds patience) {
  std::unique_lock lock(mutex, patience);
  std::shared_ptr<const Batch> batch = lock ? stream->lastInFlightUpTo(ticket) : nullptr;
  if (!batch)
    return lock.owns_lock();
  lock.unlock();
  Outcome<bool> ended = batch->wait(patience.count());
  return ended && *ended;
}

} // namespace clast::runtime
