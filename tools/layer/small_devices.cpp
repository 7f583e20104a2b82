// Takes away what a device reports beyond a row of the table. Subgroups stay as they are.

#include "layer.h"
#include "small_device_table.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

namespace clast::layer {
namespace {

const SmallDevice *device = nullptr;
PFN_vkEnumerateDeviceExtensionProperties nextListExtensions = nullptr;
PFN_vkGetDeviceQueue nextGetQueue = nullptr;

/// Clears what follows, if the device lacks that.
template <class... Flags> void without(Lack lack, Flags &...flags) {
  if (device->lacks & lack)
    ((flags = 0), ...);
}

template <class... Limits> void atMost(uint32_t most, Limits &...limits) {
  ((limits = std::min(limits, most)), ...);
}

/// The structure of this type in a `pNext` chain, or a spare one.
template <class T> T &find(void *chain, VkStructureType type) {
  static thread_local T spare{};
  auto *link = static_cast<VkBaseOutStructure *>(chain);
  while (link && link->sType != type)
    link = link->pNext;
  return link ? *reinterpret_cast<T *>(link) : spare;
}

void limitFeatures(VkPhysicalDevice, VkPhysicalDeviceFeatures2 *all) {
  without(Float64, all->features.shaderFloat64);
  without(Int64, all->features.shaderInt64);
  without(WritesWithoutFormat, all->features.shaderStorageImageWriteWithoutFormat);
  auto &types =
      find<VkPhysicalDeviceShaderFloat16Int8Features>(all, TYPE(SHADER_FLOAT16_INT8_FEATURES));
  auto &bytes = find<VkPhysicalDevice8BitStorageFeatures>(all, TYPE(8BIT_STORAGE_FEATURES));
  auto &shorts = find<VkPhysicalDevice16BitStorageFeatures>(all, TYPE(16BIT_STORAGE_FEATURES));
  without(NarrowTypes, all->features.shaderInt16, types.shaderInt8, types.shaderFloat16,
          bytes.storageBuffer8BitAccess, bytes.uniformAndStorageBuffer8BitAccess,
          bytes.storagePushConstant8, shorts.storageBuffer16BitAccess,
          shorts.uniformAndStorageBuffer16BitAccess, shorts.storagePushConstant16);
  auto &atomics =
      find<VkPhysicalDeviceShaderAtomicInt64Features>(all, TYPE(SHADER_ATOMIC_INT64_FEATURES));
  without(Int64Atomics, atomics.shaderBufferInt64Atomics, atomics.shaderSharedInt64Atomics);
  without(DeviceAddresses, find<VkPhysicalDeviceBufferDeviceAddressFeatures>(
                               all, TYPE(BUFFER_DEVICE_ADDRESS_FEATURES))
                               .bufferDeviceAddress);
}

void limitProperties(VkPhysicalDevice, VkPhysicalDeviceProperties *properties) {
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  if (device->lacks & Vulkan13)
    atMost(VK_API_VERSION_1_2, properties->apiVersion);
  VkPhysicalDeviceLimits &limits = properties->limits;
  auto &[x, y, z] = limits.maxComputeWorkGroupSize;
  atMost(device->workGroupSize, limits.maxComputeWorkGroupInvocations, x, y, z);
  atMost(device->localMemory, limits.maxComputeSharedMemorySize);
  atMost(device->pushConstants, limits.maxPushConstantsSize);
  atMost(device->uniformRange, limits.maxUniformBufferRange);
  atMost(device->storageRange, limits.maxStorageBufferRange);
  atMost(device->storageBuffers, limits.maxPerStageDescriptorStorageBuffers);
  atMost(device->sampledImages, limits.maxPerStageDescriptorSampledImages);
  atMost(device->storageImages, limits.maxPerStageDescriptorStorageImages);
  atMost(device->imageSize2D, limits.maxImageDimension1D, limits.maxImageDimension2D);
  atMost(device->imageSize3D, limits.maxImageDimension3D);
  atMost(device->imageLayers, limits.maxImageArrayLayers);
  atMost(device->bufferTexels, limits.maxTexelBufferElements);
}

void limitAllProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2 *all) {
  limitProperties(adapter, &all->properties);
  without(DenormalsMode,
          find<VkPhysicalDeviceFloatControlsProperties>(all, TYPE(FLOAT_CONTROLS_PROPERTIES))
              .shaderDenormPreserveFloat32);
}

void limitMemory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties *memory) {
  if (device->lacks & CachedMemory)
    for (VkMemoryType &type : memory->memoryTypes)
      type.propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
}

void limitQueues(VkPhysicalDevice, uint32_t *count, VkQueueFamilyProperties *families) {
  for (VkQueueFamilyProperties &family : std::span(families, families ? *count : 0)) {
    without(Timestamps, family.timestampValidBits);
    family.queueCount = device->queues;
  }
}

void limitFormat(VkPhysicalDevice, VkFormat format, VkFormatProperties2 *all) {
  const bool isFloat32 = format == VK_FORMAT_R32_SFLOAT || format == VK_FORMAT_R32G32_SFLOAT ||
                         format == VK_FORMAT_R32G32B32A32_SFLOAT;
  auto &wide = find<VkFormatProperties3>(all, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
  VkFormatFeatureFlags2 lacking = 0;
  if (isFloat32 && device->lacks & LinearFiltering)
    lacking |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  if (device->lacks & WritesWithoutFormat)
    lacking |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
  all->formatProperties.optimalTilingFeatures &= ~lacking;
  wide.optimalTilingFeatures &= ~lacking;
  wide.bufferFeatures &= ~lacking;
}

bool isHidden(const VkExtensionProperties &extension) {
  const std::string_view name = extension.extensionName;
  return (device->lacks & PushDescriptors && name == "VK_KHR_push_descriptor") ||
         (device->lacks & FloatAtomics && name.starts_with("VK_EXT_shader_atomic_float")) ||
         (device->lacks & ImportedMemory && name == "VK_EXT_external_memory_host");
}

VkResult listExtensions(VkPhysicalDevice adapter, const char *layer, uint32_t *count,
                        VkExtensionProperties *listed) {
  uint32_t total = 0;
  nextListExtensions(adapter, layer, &total, nullptr);
  std::vector<VkExtensionProperties> offered(total);
  const VkResult result = nextListExtensions(adapter, layer, &total, offered.data());
  std::erase_if(offered, isHidden);
  *count = listed ? std::min<size_t>(*count, offered.size()) : offered.size();
  if (listed)
    std::copy_n(offered.begin(), *count, listed);
  return *count < offered.size() ? VK_INCOMPLETE : result;
}

void getFirstQueue(VkDevice opened, uint32_t family, uint32_t, VkQueue *queue) {
  nextGetQueue(opened, family, 0, queue);
}

/// A function that calls `next`, and then `limit` with the same arguments.
template <auto limit> PFN_vkVoidFunction followedBy(PFN_vkVoidFunction next) {
  static decltype(limit) original = nullptr;
  original = reinterpret_cast<decltype(limit)>(next);
  decltype(limit) both = [](auto... arguments) {
    original(arguments...);
    limit(arguments...);
  };
  return reinterpret_cast<PFN_vkVoidFunction>(both);
}

} // namespace

bool chooseSmallDevice() {
  const char *name = std::getenv("CLAST_SMALL_DEVICE");
  if (!name)
    return true;
  device = std::ranges::find(smallDevices, name, &SmallDevice::name);
  if (device != std::end(smallDevices))
    return true;
  std::fprintf(stderr, "CLAST_SMALL_DEVICE: '%s' is not in small_device_table.h\n", name);
  device = nullptr;
  return false;
}

bool sharesOneQueue() { return device != nullptr; }

PFN_vkVoidFunction actAsSmallDevice(std::string_view name, PFN_vkVoidFunction next) {
  if (!device || !next)
    return next;
  if (name == "vkGetPhysicalDeviceFeatures2")
    return followedBy<limitFeatures>(next);
  if (name == "vkGetPhysicalDeviceProperties")
    return followedBy<limitProperties>(next);
  if (name == "vkGetPhysicalDeviceProperties2")
    return followedBy<limitAllProperties>(next);
  if (name == "vkGetPhysicalDeviceMemoryProperties")
    return followedBy<limitMemory>(next);
  if (name == "vkGetPhysicalDeviceQueueFamilyProperties")
    return followedBy<limitQueues>(next);
  if (name == "vkGetPhysicalDeviceFormatProperties2")
    return followedBy<limitFormat>(next);
  if (name == "vkGetDeviceQueue") {
    nextGetQueue = reinterpret_cast<PFN_vkGetDeviceQueue>(next);
    return reinterpret_cast<PFN_vkVoidFunction>(getFirstQueue);
  }
  if (name != "vkEnumerateDeviceExtensionProperties")
    return next;
  nextListExtensions = reinterpret_cast<PFN_vkEnumerateDeviceExtensionProperties>(next);
  return reinterpret_cast<PFN_vkVoidFunction>(listExtensions);
}

} // namespace clast::layer
