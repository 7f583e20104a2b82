#pragma once

#include "runtime/disk_cache.h"
#include "runtime/instance.h"

#include <compare>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

/// Runs Vulkan modules that carry reflection. Every class may be used from several threads.
///
///   auto instance = Instance::create();
///   auto device = Device::open(**instance, (*instance)->adapters().front());
///   // Compile for (*device)->features() and (*device)->adapter().target.
///   auto module = Module::create(**device, words);
///   auto buffer = Buffer::create(**device, size);
///   auto launch = prepareLaunch(*(*module)->kernel("name"), {BufferRange(*buffer)}, range);
///   (*device)->queue().launch(*launch), then .read(*buffer, data), then .finish()
namespace clast::runtime {

class Allocator;
class Buffer;
class ClockKeeper;
class CopyKernel;
class NarrowAddresses;
class Queue;

/// The `CLK_*` values of OpenCL C, whose sum describes a sampler.
namespace samplerBits {
constexpr uint32_t normalized = 1;
constexpr uint32_t addressNone = 0, clampToEdge = 2, clamp = 4, repeat = 6, mirroredRepeat = 8;
constexpr uint32_t addressMask = 0xE;
constexpr uint32_t nearest = 0x10, linear = 0x20;
/// Only for a kernel that filters by itself.
constexpr uint32_t linearMip = 0x40;
} // namespace samplerBits

struct Sampler {
  uint32_t mask = samplerBits::nearest;
  bool linearMipFilter = false;
  float minLod = 0;
  float maxLod = VK_LOD_CLAMP_NONE;

  /// Whether a kernel can do its filtering. It is not told a range of mip levels.
  bool fitsKernelFilter() const {
    return (mask & samplerBits::linear) != 0 && minLod <= 0 && maxLod >= VK_LOD_CLAMP_NONE;
  }
  auto operator<=>(const Sampler &) const = default;
};

struct DeviceOptions {
  /// Where probe results and pipelines are kept; empty for nowhere.
  std::string cacheFolder = DiskCache::defaultFolder();
  /// Treats memory as a discrete GPU's, even where the host could reach it.
  bool stageTransfers = false;
  /// Past the number that Vulkan offers, queues share those. Without timeline semaphores, it is 1.
  uint32_t queueCount = 1;
  /// Starts a `ClockKeeper`. The program has to serve as its helper.
  bool holdClock = false;
};

/// An open device. It must outlive everything that is made for it.
class Device {
public:
  static Outcome<std::unique_ptr<Device>> open(const Instance &instance, const Adapter &adapter,
                                               const DeviceOptions &options = {});
  ~Device();

  const Instance &instance() const { return owner; }
  const Adapter &adapter() const { return description; }
  /// What to compile for: what Vulkan reports, and what the probes found.
  const DeviceFeatures &features() const { return *probedFeatures; }
  /// The number of iterations after which the driver silently ends a loop; 0 if it does not.
  uint32_t loopCap() const { return probedLoopCap; }
  /// Whether `features` has double denormals only by the workaround "emulate-double-denormals".
  bool emulatesDoubleDenormals() const { return flushesDoubles; }
  /// Sets what a module may expect of this runtime as its host.
  void describeHost(InterfaceOptions &options) const;

  Queue &queue(size_t index = 0) { return *queues[index]; }
  size_t queueCount() const { return queues.size(); }
  DiskCache &cache() { return diskCache; }

  // For the rest of the runtime.
  VkDevice handle() const { return device; }
  const DeviceFunctions &vk() const { return functions; }
  Allocator &allocator() { return *memory; }
  /// Vulkan lets one thread at a time use a queue. Nothing else is locked under this.
  std::mutex &vulkanQueueMutex() { return queueMutex; }
  NarrowAddresses &narrowAddresses() { return *narrow; }
  /// Tells that work has been sent, or is about to be.
  void noteUse();
  /// Null on most devices.
  const CopyKernel *copyKernel() const { return copier.get(); }
  Outcome<VkSampler> sampler(const Sampler &sampler);
  /// Stands in for a NULL argument, since every descriptor needs a buffer.
  const std::shared_ptr<Buffer> &placeholder() const { return placeholderBuffer; }

  template <class Info, class Handle>
  Outcome<Owned<Handle>>
  create(VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
         typename Owned<Handle>::Destroy destroy, const Info &info, const char *action) const {
    Handle made = VK_NULL_HANDLE;
    CLAST_TRY(check(make(device, &info, nullptr, &made), action));
    return Owned<Handle>(device, made, destroy);
  }

private:
  Device(const Instance &instance, const Adapter &adapter, const DeviceOptions &options);
  Status connect(uint32_t queueCount);

  const Instance &owner;
  const Adapter &description;
  std::shared_ptr<const DeviceFeatures> probedFeatures;
  uint32_t probedLoopCap = 0;
  bool flushesDoubles = false;
  DiskCache diskCache;
  DeviceFunctions functions;
  VkDevice device = VK_NULL_HANDLE;
  std::unique_ptr<Allocator> memory;
  std::unique_ptr<NarrowAddresses> narrow;
  std::vector<std::unique_ptr<Queue>> queues;
  std::unique_ptr<CopyKernel> copier;
  std::shared_ptr<Buffer> placeholderBuffer;
  std::unique_ptr<ClockKeeper> clockKeeper;
  std::mutex queueMutex;
  std::mutex samplerMutex;
  std::map<Sampler, Owned<VkSampler>> samplers;
};

} // namespace clast::runtime
