#pragma once

#include "runtime/batch.h"
#include "runtime/device_clock.h"

#include <deque>

namespace clast::runtime {

/// Memory that a command reads or writes.
struct Access {
  static Access of(const std::shared_ptr<Buffer> &buffer, uint64_t offset, uint64_t size,
                   bool write) {
    uint64_t begin = buffer->startInMemory() + offset;
    return {buffer, nullptr, begin, begin + size, write, buffer->memory()};
  }
  static Access of(const std::shared_ptr<Image> &image, bool write) {
    return {image, &image->owner(), 0, 1, write, &image->owner()};
  }
  static Access ofEverything() { return {nullptr, nullptr, 0, UINT64_MAX, true, nullptr}; }

  std::shared_ptr<const void> object;
  Image *image;
  uint64_t begin;
  uint64_t end;
  bool write;
  /// The same for all accesses to the same memory; null for one that may be to any.
  const void *memory;
};

/// The sequence of batches behind a `Queue`: one that is being recorded, and those in flight.
/// It puts a barrier between commands only where their accesses conflict. One thread at a time.
class Stream {
public:
  explicit Stream(Device &device);
  ~Stream();

  /// The batch to record one command into, once it is ordered after those it conflicts with.
  Outcome<Batch *> record(std::span<const Access> accesses);

  /// Orders what is recorded next after all that the last command has recorded so far.
  void splitCommand(std::span<const Access> accesses);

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

  Status submit();
  Status submitIfWorthwhile();
  /// Runs the completions of the batches that have ended, without waiting.
  Status retire();
  Status waitForOldest();
  Status finish();

  Ticket ticket() const { return lastSubmitted + hasOpenWork(); }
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

  bool hasOpenWork() const { return open && open->commandCount != 0; }
  uint64_t scratchBytes() const;
  Status openBatch();
  bool conflicts(std::span<const Access> accesses) const;
  void barrier(VkPipelineStageFlags extraStage = 0, VkAccessFlags extraAccess = 0);
  void giveLayout(Image &image);
  Status retireOldest();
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
  uint64_t lastSubmitTime = 0;
  std::optional<Failure> failure;

  /// Since the last barrier.
  std::vector<PendingAccess> pending;
  bool barrierDue = false;

  Batch::Stamp timed;
  bool timingStarted = false;
  uint64_t lastStampTime = 0;
};

} // namespace clast::runtime
