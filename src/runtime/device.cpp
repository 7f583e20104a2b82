#include "runtime/device.h"

#include "clast/options.h"
#include "runtime/buffer.h"
#include "runtime/clock_keeper.h"
#include "runtime/copy_kernel.h"
#include "runtime/driver_environment.h"
#include "runtime/narrow_addresses.h"
#include "runtime/probes.h"
#include "runtime/queue.h"

#include <algorithm>

namespace clast::runtime {
namespace {

VkSamplerAddressMode addressModeOf(uint32_t mask) {
  // Repeating needs normalized coordinates, in OpenCL as in Vulkan.
  bool normalized = mask & samplerBits::normalized;
  uint32_t mode = mask & samplerBits::addressMask;
  if (mode == samplerBits::clamp)
    return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
  if (mode == samplerBits::repeat && normalized)
    return VK_SAMPLER_ADDRESS_MODE_REPEAT;
  if (mode == samplerBits::mirroredRepeat && normalized)
    return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
  return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

VkSamplerCreateInfo describeSampler(const Sampler &sampler) {
  bool normalized = sampler.mask & samplerBits::normalized;
  VkFilter filter = sampler.mask & samplerBits::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  VkSamplerAddressMode mode = addressModeOf(sampler.mask);
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .mipmapMode = normalized && sampler.linearMipFilter ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                              : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = mode,
          .addressModeV = mode,
          .addressModeW = mode,
          .minLod = normalized ? sampler.minLod : 0,
          .maxLod = normalized ? sampler.maxLod : 0,
          .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
          .unnormalizedCoordinates = !normalized};
}

} // namespace

Device::Device(const Instance &instance, const Adapter &adapter, const DeviceOptions &options)
    : owner(instance), description(adapter), probedFeatures(adapter.features),
      diskCache(options.cacheFolder), narrow(std::make_unique<NarrowAddresses>()) {}

Outcome<std::unique_ptr<Device>> Device::open(const Instance &instance, const Adapter &adapter,
                                              const DeviceOptions &options) {
  DriverEnvironment environment;
  std::unique_ptr<Device> device(new Device(instance, adapter, options));
  const uint32_t queueCount =
      adapter.vulkanFeatures.timeline.timelineSemaphore ? options.queueCount : 1;
  CLAST_TRY(device->connect(std::min(queueCount, adapter.queuesInFamily)));
  if (options.holdClock)
    device->clockKeeper = std::make_unique<ClockKeeper>(adapter, ClockKeeper::Pace());
  device->memory = std::make_unique<Allocator>(*device, options.stageTransfers);
  device->queues = Queue::createAll(*device, queueCount);
  CLAST_TRY_ASSIGN(device->copier, CopyKernel::create(*device));
  CLAST_TRY_ASSIGN(device->placeholderBuffer, Buffer::create(*device, adapter.bufferAlignment));
  CLAST_TRY_ASSIGN(ProbeResults probed, probe(*device));
  device->probedFeatures = std::make_shared<DeviceFeatures>(probed.features);
  device->probedLoopCap = probed.loopCap;
  device->flushesDoubles = probed.emulatesDoubleDenormals;
  return device;
}

Device::~Device() {
  queues.clear();
  copier.reset();
  placeholderBuffer.reset();
  samplers.clear();
  memory.reset();
  if (device)
    functions.DestroyDevice(device, nullptr);
}

Status Device::connect(uint32_t queueCount) {
  const std::vector<float> priorities(queueCount, 1);
  VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                .queueFamilyIndex = description.queueFamily,
                                .queueCount = queueCount,
                                .pQueuePriorities = priorities.data()};
  VulkanFeatures features = description.vulkanFeatures;
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = chainFeatures(description, features),
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue,
                          .enabledExtensionCount = uint32_t(description.extensions.size()),
                          .ppEnabledExtensionNames = description.extensions.data(),
                          .pEnabledFeatures = &features.core};
  VkDevice made = VK_NULL_HANDLE;
  CLAST_TRY(check(owner.functions().CreateDevice(description.handle, &info, nullptr, &made),
                  "open the device"));
  device = made;
  functions = loadFunctions(owner.functions().GetDeviceProcAddr, device);
  return {};
}

void Device::noteUse() {
  if (clockKeeper)
    clockKeeper->noteUse();
}

void Device::describeHost(InterfaceOptions &options) const {
  options.regions = true;
  options.variants = true;
  // A GPU sets private memory aside for every work-item that it could hold, and a CPU driver takes
  // seconds to compile an array of a few thousand elements.
  options.largestPrivateVariable = description.isCpu() ? 4U << 10 : 32U << 10;
}

Outcome<VkSampler> Device::sampler(const Sampler &sampler) {
  std::lock_guard lock(samplerMutex);
  Owned<VkSampler> &known = samplers[sampler];
  if (!known) {
    CLAST_TRY_ASSIGN(known, create(functions.CreateSampler, functions.DestroySampler,
                                   describeSampler(sampler), "create a sampler"));
  }
  return VkSampler(known);
}

} // namespace clast::runtime
