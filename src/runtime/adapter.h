#pragma once

#include "clast/workarounds.h"
#include "options/forward.h"
#include "runtime/vulkan_api.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clast::runtime {

/// The Vulkan features that the runtime asks about, and enables where they are present.
struct VulkanFeatures {
  VkPhysicalDeviceFeatures core{};
  VkPhysicalDevice8BitStorageFeatures storage8{};
  VkPhysicalDevice16BitStorageFeatures storage16{};
  VkPhysicalDeviceShaderFloat16Int8Features float16Int8{};
  VkPhysicalDeviceShaderAtomicInt64Features atomicInt64{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomicFloat{};
  VkPhysicalDeviceShaderIntegerDotProductFeatures dotProduct{};
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroupTypes{};
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroupSizeControl{};
  VkPhysicalDeviceVariablePointersFeatures variablePointers{};
  VkPhysicalDeviceBufferDeviceAddressFeatures deviceAddress{};
  VkPhysicalDeviceUniformBufferStandardLayoutFeatures uniformLayout{};
  VkPhysicalDeviceScalarBlockLayoutFeatures scalarLayout{};
  VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel{};
  VkPhysicalDeviceHostQueryResetFeatures hostQueryReset{};
  VkPhysicalDeviceMaintenance4Features maintenance4{};
};

/// A Vulkan device as it describes itself, before it is opened.
struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  std::string name;
  /// The Vulkan driver's name and version.
  std::string driver;
  /// The highest target that the device runs.
  Target target{};
  /// Without what only a probe can tell; `Device::features` has that too.
  std::shared_ptr<const DeviceFeatures> features;
  Workarounds workarounds;

  uint64_t memorySize = 0;
  uint64_t maxBufferSize = 0;
  /// A buffer range that is given to a kernel starts at a multiple of this.
  uint32_t bufferAlignment = 0;
  /// The device can take over the application's memory in pages of this size; 0 if it cannot.
  uint64_t hostPageSize = 0;
  uint32_t subgroupSize = 1;
  /// The subgroup size varies unless each pipeline asks for one.
  bool mustPinSubgroupSize = false;
  /// 0 if Vulkan does not tell.
  uint32_t computeUnits = 0;
  /// 0 without push descriptors.
  uint32_t maxPushDescriptors = 0;
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;
  bool calibratedTimestamps = false;
  std::array<uint8_t, VK_UUID_SIZE> deviceUuid{};
  std::array<uint8_t, VK_UUID_SIZE> driverUuid{};

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VulkanFeatures vulkanFeatures;
  /// The extensions that the runtime enables.
  std::vector<const char *> extensions;

  const VkPhysicalDeviceLimits &limits() const { return properties.limits; }
  bool isCpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  bool hasImages() const { return vulkanFeatures.core.shaderStorageImageWriteWithoutFormat; }
  bool hasDeviceAddresses() const { return vulkanFeatures.deviceAddress.bufferDeviceAddress; }
  /// Whether the device's own memory is the host's, at full speed for both.
  bool usesHostMemory() const;
  /// "discrete GPU", "CPU" and so on.
  const char *kind() const;
  /// Text that changes with the device or its driver, for the keys of caches.
  std::string identity() const;
};

/// Nothing for a device without Vulkan 1.1 or without a compute queue.
std::optional<Adapter> describeAdapter(const InstanceFunctions &vk, VkPhysicalDevice handle);

/// Links the members of `features` that the adapter knows, and returns the first.
void *chainFeatures(const Adapter &adapter, VulkanFeatures &features);

} // namespace clast::runtime
