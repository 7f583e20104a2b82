#pragma once

#include "runtime/box.h"
#include "runtime/launch.h"

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace clast::runtime {

class ExternalSemaphore;
struct Recording;
class Stream;
class Transfers;

/// Names all the work that was queued up to some moment. Later tickets are larger.
using Ticket = uint64_t;

/// Nanoseconds on the clock that timings use.
uint64_t hostTime();

/// When some work ran, in `hostTime`. It is filled in when the work is complete.
struct Timing {
  uint64_t submitted = 0;
  uint64_t start = 0;
  uint64_t end = 0;
};

/// Work for a device, which takes effect in the order queued, even across the device's queues.
/// Commands are sent in batches, and those that touch different memory may overlap. Each queue
/// completes its work by itself, and counts its own tickets.
///
/// A read fills host memory by the time that it is complete. A write has taken the bytes when it
/// returns, unless they are pinned. Ranges and boxes must lie within their objects.
class Queue {
public:
  static std::vector<std::unique_ptr<Queue>> createAll(Device &device, uint32_t count);
  ~Queue();

  Status write(const BufferRange &to, const void *from);
  Status read(const BufferRange &from, void *to);
  /// The whole first level of an image, with its texels packed.
  Status write(const std::shared_ptr<Image> &to, const void *from);
  Status read(const std::shared_ptr<Image> &from, void *to);

  Status write(const DeviceBox &to, const HostBox &from, const Extent &extent);
  Status read(const DeviceBox &from, const HostBox &to, const Extent &extent);
  Status copy(const DeviceBox &to, const DeviceBox &from, const Extent &extent);
  /// The pattern's size is a power of two that divides the length of a row.
  Status fill(const DeviceBox &to, std::span<const uint8_t> pattern, const Extent &extent);
  Status launch(const Launch &launch);

  /// Keeps what `work` queues in a Vulkan command buffer, for any of the device's queues to replay.
  /// It may copy, fill, and launch kernels that have nothing to tell the host.
  static Outcome<std::shared_ptr<const Recording>>
  record(Device &device, const std::function<Status(Queue &)> &work);
  Status replay(const std::shared_ptr<const Recording> &recording);

  /// Lets the device itself read and write host boxes that lie in a `Placement::Host` buffer.
  void registerPinned(const std::shared_ptr<Buffer> &buffer);
  bool isPinned(const HostBox &box, const Extent &extent);

  /// Times the commands that `work` queues. They overlap with no others.
  Outcome<std::shared_ptr<const Timing>> timed(const std::function<Status()> &work);

  /// Orders later work after another queue's, which is also complete before that is.
  Status follow(Queue &other, Ticket ticket);
  /// The same for all of their work that is in the way, if the host is to read or write a box in
  /// place.
  Status followUses(const DeviceBox &box, const Extent &extent, bool hostWrites);

  /// Both are sent at once, as the semaphore's other holder may count on that.
  Status waitFor(std::shared_ptr<ExternalSemaphore> semaphore);
  Status signal(std::shared_ptr<ExternalSemaphore> semaphore);
  /// Takes the external memory of a box's object from its other users, or gives it back.
  Status handOver(const DeviceBox &box, bool acquires);

  Ticket ticket();
  /// Leaves out small writes at the end of the queue. Only later commands can see their effect, so
  /// they may count as complete before they have even been sent.
  Ticket noticeableTicket();
  /// The latest ticket whose work is known to be complete. Does not wait.
  Outcome<Ticket> poll();
  /// Sends what is queued to the device.
  Status flush();
  /// Sends it if that is likely to keep the device busier than a larger batch would.
  Status flushIfWorthwhile();
  Status wait(Ticket ticket);
  Status finish() { return wait(ticket()); }
  /// Gives the part of that work that was sent some time to end, but completes none of it.
  /// Returns whether it has ended.
  bool settle(Ticket ticket, std::chrono::nanoseconds patience);

private:
  struct Shared;
  Queue(Device &device, uint32_t index, std::shared_ptr<Shared> withOthers);

  Device &device;
  std::shared_ptr<Shared> shared;
  /// One for all of a device's queues, as each may have to send or complete another's work.
  std::recursive_timed_mutex &mutex;
  std::unique_ptr<Stream> stream;
  std::unique_ptr<Transfers> transfers;
};

} // namespace clast::runtime
