#pragma once

#include "runtime/external_semaphore.h"
#include "runtime/queue.h"

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

namespace clast::runtime {

/// A command buffer, and all that lives as long as its work does. Batches are reused.
class Batch {
public:
  static constexpr uint32_t maxStamps = 512;

  /// A timestamp, and the timing that takes it as its start or its end.
  struct Stamp {
    std::shared_ptr<Timing> timing;
    bool isEnd = false;
    /// The work ends with a copy on the host, which the device's clock does not see.
    bool endsOnHost = false;
  };

  /// Another stream's work.
  struct Awaited {
    Stream *stream;
    Ticket ticket;
    /// That stream's, whose value is the ticket of the last batch that has ended.
    VkSemaphore timeline;
  };

  static Outcome<std::shared_ptr<Batch>> create(Device &device);
  /// One that is never submitted itself, but that any number of others may run.
  static Outcome<std::shared_ptr<Batch>> createForReplay(Device &device);
  explicit Batch(Device &device) : device(device) {}
  Batch(const Batch &) = delete;

  /// Whether the device is done with the command buffer of this batch, whose work has ended, given
  /// the last ticket that its stream has completed.
  bool isReusable(Ticket completed) const;
  /// Starts recording, once it is reusable and no thread waits for the last work.
  Status begin();
  /// It starts after `awaited`, and ends by setting `timeline`, unless that is null, to `ticket`.
  Status submit(VkQueue queue, VkSemaphore timeline);
  /// Lets go of what the work used, once it has ended. With a marker, that relies on the device
  /// touching none of it after the marker, which Vulkan does not promise.
  void release();
  /// Whether the work ended within that time.
  Outcome<bool> wait(uint64_t nanoseconds) const;

  Outcome<VkDescriptorSet> allocateSet(VkDescriptorSetLayout layout, uint32_t descriptorCount);
  Status writeStamp(Stamp stamp);
  /// The device's ticks for each of `stamps`; empty if it has no timestamps.
  Outcome<std::vector<uint64_t>> readStamps() const;

  VkCommandBuffer commands = VK_NULL_HANDLE;
  Ticket ticket = 0;
  uint32_t commandCount = 0;
  uint64_t scratchBytes = 0;
  uint64_t submitTime = 0;
  /// It writes memory that the host can reach.
  bool writesForHost = false;
  std::vector<Stamp> stamps;
  std::vector<Awaited> awaited;
  /// It starts after the first has been signaled, and ends by signaling the second. May be null.
  std::shared_ptr<ExternalSemaphore> externalWait;
  std::shared_ptr<ExternalSemaphore> externalSignal;
  std::vector<std::shared_ptr<const void>> keptAlive;
  /// Run in order when the work has ended.
  std::vector<std::function<void()>> completions;
  /// Host memory that `completions` write.
  std::vector<std::span<const std::byte>> hostWrites;

private:
  Status allocateCommands(VkCommandPoolCreateFlags flags, VkCommandBufferLevel level);
  Outcome<bool> askDriver(uint64_t nanoseconds) const;
  bool hasWrittenMarker() const;
  Status createFence() const;
  Status sendLateFence() const;
  Status addDescriptorPool();

  Device &device;
  Owned<VkCommandPool> commandPool;
  /// Null until it is first needed.
  mutable Owned<VkFence> fence;
  /// The workaround "watch-marker": the work ends by writing `submissions` here. May be null.
  std::shared_ptr<Buffer> marker;
  uint32_t submissions = 0;
  bool writesMarker = false;
  Owned<VkQueryPool> queries;
  std::vector<Owned<VkDescriptorPool>> descriptorPools;
  size_t poolsInUse = 0;
  uint32_t descriptorsLeft = 0;
  VkQueue submittedTo = VK_NULL_HANDLE;
  mutable std::atomic<bool> fenceIsSent = false;
};

} // namespace clast::runtime
