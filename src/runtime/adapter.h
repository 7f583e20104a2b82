#pragma once

#include "clast/workarounds.h"
#include "options/forward.h"
#include "runtime/newer_features.h"
#include "runtime/placed_maps.h"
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
  VkPhysicalDeviceTimelineSemaphoreFeatures timeline{};
  VkPhysicalDeviceMaintenance4Features maintenance4{};
  placedMaps::Features placedMaps;
  FmaFeatures fma;
  PortabilityFeatures portability;
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices{};
};

/// A product of cooperative matrices: A, of M by K, times B, of K by N, plus C.
struct MatrixProduct {
  uint32_t m = 0, n = 0, k = 0;
  /// The VkComponentTypeKHR of A, B, C and the result.
  std::array<uint32_t, 4> components{};
  bool saturates = false;

  bool operator==(const MatrixProduct &) const = default;
};

/// The kinds of file descriptor through which a device shares with other programs.
struct SharingTypes {
  VkExternalMemoryHandleTypeFlags importedMemory = 0;
  VkExternalSemaphoreHandleTypeFlags importedSemaphores = 0;
  VkExternalSemaphoreHandleTypeFlags exportedSemaphores = 0;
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
  /// Of Vulkan's. A larger buffer is a sparse one, over several.
  uint64_t largestAllocation = 0;
  /// Memory can be mapped at any address that is a multiple of this; 0 if it cannot.
  uint64_t placedMapAlignment = 0;
  /// A buffer range that is given to a kernel starts at a multiple of this.
  uint32_t bufferAlignment = 0;
  /// The device can take over the application's memory in pages of this size; 0 if it cannot.
  uint64_t hostPageSize = 0;
  uint32_t subgroupSize = 1;
  /// Those that a pipeline can have. Of several, it gets any unless it asks for one.
  std::vector<uint32_t> subgroupSizes;
  /// In a work-group whose pipeline does ask.
  uint32_t maxSubgroups = UINT32_MAX;
  std::vector<MatrixProduct> matrixProducts;
  /// 0 if Vulkan does not tell.
  uint32_t computeUnits = 0;
  /// 0 without push descriptors.
  uint32_t maxPushDescriptors = 0;
  uint32_t queueFamily = 0;
  uint32_t queuesInFamily = 1;
  uint32_t timestampBits = 0;
  bool calibratedTimestamps = false;
  /// Each format says whether shaders may use it without declaring it.
  bool hasWideFormatFeatures = false;
  std::array<uint8_t, VK_UUID_SIZE> deviceUuid{};
  std::array<uint8_t, VK_UUID_SIZE> driverUuid{};
  /// Domain, bus, device and function.
  std::optional<std::array<uint32_t, 4>> pciAddress;
  SharingTypes sharing;

  /// The limits on a stage's descriptors are lowered to those on a whole pipeline's.
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VulkanFeatures vulkanFeatures;
  /// The extensions that the runtime enables.
  std::vector<const char *> extensions;

  const VkPhysicalDeviceLimits &limits() const { return properties.limits; }
  bool isCpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  bool hasDeviceAddresses() const { return vulkanFeatures.deviceAddress.bufferDeviceAddress; }
  /// Whether kernels can follow those addresses.
  bool hasPointers() const { return hasDeviceAddresses() && vulkanFeatures.core.shaderInt64; }
  /// Whether the device's own memory is the host's, at full speed for both.
  bool usesHostMemory() const;
  /// Of every buffer that kernels may be given.
  VkBufferUsageFlags bufferUsage() const;
  /// "discrete GPU", "CPU" and so on.
  const char *kind() const;
  /// Text that changes with the device or its driver, for the keys of caches.
  std::string identity() const;
};

/// Nothing for a device without Vulkan 1.1 or without a compute queue.
/// Extensions that came after `newestRevision` of Vulkan are left out.
std::optional<Adapter> describeAdapter(const InstanceFunctions &vk, VkPhysicalDevice handle,
                                       uint32_t newestRevision = UINT32_MAX);

std::vector<VkQueueFamilyProperties> queueFamiliesOf(const InstanceFunctions &vk,
                                                     const Adapter &adapter);

/// Links the members of `features` that the adapter knows, and returns the first.
void *chainFeatures(const Adapter &adapter, VulkanFeatures &features);

} // namespace clast::runtime
