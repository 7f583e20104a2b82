#pragma once

#include "runtime/batch.h"
#include "runtime/device_clock.h"
#include "runtime/footprints.h"

#include <deque>

namespace clast::runtime {

struct Recording {
  std::shared_ptr<Batch> batch;
  /// By memory and direction, each grown to span all such accesses.
  std::vector<Access> accesses;
};

/// The sequence of batches behind a `Queue`: one that is being recorded, and those in flight.
/// Only where commands' accesses conflict does it put a barrier between them, or a semaphore if one
/// of them is another stream's. One thread at a time, for all the streams that have met.
class Stream {
public:
  explicit Stream(Device &device, uint32_t queueIndex = 0);
  ~Stream();

  /// From now on, each keeps the order of its accesses with the other's.
  void meet(Stream &other);
  /// Orders later commands after the work of a stream that it has met.
  Status follow(Stream &other, Ticket ticket);
  /// Orders them after all work of those streams that conflicts with an access by the host.
  Status followUses(const Access &access);
  /// Completes what they have ended, and sends what nobody else would ever ask them to.
  void tendOthers();

  /// The batch to record one command into, once it is ordered after those it conflicts with.
  Outcome<Batch *> record(std::span<const Access> accesses);

  /// Orders what is recorded next after all that the last command has recorded so far.
  void splitCommand(std::span<const Access> accesses);

  /// A new stream's commands between these two calls go into the result, and are not sent.
  Status beginRecording();
  Outcome<Recording> endRecording();
  Status replay(const std::shared_ptr<const Recording> &recording);

  /// Gets a batch ready for the next command, unless one is.
  Status openBatch();
  /// The batch that took the last command.
  Batch &openWork() { return *open; }
  /// A buffer for commands that are yet to be recorded. It waits while earlier ones hold too many
  /// of these, so that a long queue cannot use up the memory.
  Outcome<std::shared_ptr<Buffer>> scratch(uint64_t size, Placement placement);

  /// The commands that are recorded between these two calls are timed.
  void beginTiming(std::shared_ptr<Timing> timing);
  Status endTiming();
  /// Notes that a completion of the open batch writes this host memory.
  void noteHostWrite(std::span<const std::byte> bytes);
  bool willWrite(std::span<const std::byte> hostBytes) const;
  /// Finishes the other streams that are yet to write any of these.
  Status finishOtherWriters(std::span<const std::byte> hostBytes);

  Status submit();
  Status submitIfWorthwhile();
  /// Runs the completions of the batches that have ended, without waiting.
  Status retire();
  Status waitForOldest();
  Status finish();
  /// This stream and those that it has met.
  Status finishAll();
  bool areAllIdle() const;

  Ticket ticket() const { return lastSubmitted + hasOpenWork(); }
  /// Without the last commands, if the host cannot notice whether they have run.
  Ticket noticeableTicket() const { return lastNoticeable; }
  /// Makes the commands since `noticeableTicket` returned `before` count as unnoticeable.
  void noticeOnly(Ticket before) { lastNoticeable = before; }
  Ticket completed() const { return lastCompleted; }
  bool isIdle() const { return completed() == ticket(); }
  bool isSubmitted(Ticket ticket) const { return ticket <= lastSubmitted; }

  /// Null if there is none.
  std::shared_ptr<const Batch> lastInFlightUpTo(Ticket ticket) const;

private:
  struct PendingAccess {
    const void *memory;
    uint64_t begin;
    uint64_t end;
    bool write;
  };

  struct Peer {
    Stream *stream;
    /// What is recorded from now on comes after this much of its work.
    Ticket followed = 0;
  };

  bool hasOpenWork() const { return open && open->commandCount != 0; }
  uint64_t scratchBytes() const;
  Status followConflicts(std::span<const Access> accesses);
  Status follow(Peer &peer, Ticket ticket);
  /// Sends that work, and sees to it that `timeline` reaches its ticket.
  Status announce(Ticket ticket);
  bool conflicts(std::span<const Access> accesses) const;
  void barrier(VkPipelineStageFlags extraStage = 0, VkAccessFlags extraAccess = 0);
  void giveLayout(Image &image);
  Status retireOldest();
  Status retireAwaited(const Batch &batch);
  Status resolveStamps(const Batch &batch);
  /// After a failure to submit or to wait, nothing is known of the work, so the failure stays.
  Status remember(Status status);

  Device &device;
  VkQueue queue = VK_NULL_HANDLE;
  DeviceClock clock;
  std::shared_ptr<Batch> open;
  std::deque<std::shared_ptr<Batch>> inFlight;
  std::vector<std::shared_ptr<Batch>> spare;
  Ticket lastSubmitted = 0;
  Ticket lastCompleted = 0;
  Ticket lastNoticeable = 0;
  uint64_t lastSubmitTime = 0;
  std::optional<Failure> failure;

  std::vector<Peer> peers;
  /// Null until another stream first has to wait for this one.
  Owned<VkSemaphore> timeline;
  Footprints footprints;

  /// Since the last barrier.
  std::vector<PendingAccess> pending;
  bool barrierDue = false;

  /// The accesses so far, while it makes a recording.
  std::optional<std::vector<Access>> recorded;

  Batch::Stamp timed;
  bool timingStarted = false;
  uint64_t lastStampTime = 0;
};

} // namespace clast::runtime
