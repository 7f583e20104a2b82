#include "runtime/adapter.h"

#include "clast/options.h"
#include "options/workarounds.h"
#include "runtime/buffer.h"
#include "runtime/disk_cache.h"
#include "runtime/external_memory.h"
#include "runtime/external_semaphore.h"
#include "runtime/matrices.h"

#include <algorithm>
#include <string_view>
#include <thread>

namespace clast::runtime {
namespace {

constexpr uint32_t neverCore = UINT32_MAX;

struct Extension {
  const char *name;
  /// The Vulkan version that made it part of the core.
  uint32_t coreSince;
  /// The first revision of Vulkan that describes it, if Debian's validation layer is older.
  uint32_t knownSince = 0;
};

constexpr Extension storage8{"VK_KHR_8bit_storage", VK_API_VERSION_1_2};
constexpr Extension float16Int8{"VK_KHR_shader_float16_int8", VK_API_VERSION_1_2};
constexpr Extension atomicInt64{"VK_KHR_shader_atomic_int64", VK_API_VERSION_1_2};
constexpr Extension subgroupTypes{"VK_KHR_shader_subgroup_extended_types", VK_API_VERSION_1_2};
constexpr Extension uniformLayout{"VK_KHR_uniform_buffer_standard_layout", VK_API_VERSION_1_2};
constexpr Extension scalarLayout{"VK_EXT_scalar_block_layout", VK_API_VERSION_1_2};
constexpr Extension memoryModel{"VK_KHR_vulkan_memory_model", VK_API_VERSION_1_2};
constexpr Extension floatControls{"VK_KHR_shader_float_controls", VK_API_VERSION_1_2};
constexpr Extension driverProperties{"VK_KHR_driver_properties", VK_API_VERSION_1_2};
constexpr Extension dotProduct{"VK_KHR_shader_integer_dot_product", VK_API_VERSION_1_3};
constexpr Extension subgroupSizeControl{"VK_EXT_subgroup_size_control", VK_API_VERSION_1_3};
constexpr Extension maintenance4{"VK_KHR_maintenance4", VK_API_VERSION_1_3};
constexpr Extension formatFeatures{"VK_KHR_format_feature_flags2", VK_API_VERSION_1_3};
constexpr Extension fma{"VK_KHR_shader_fma", neverCore, VK_MAKE_API_VERSION(0, 1, 4, 329)};
constexpr Extension atomicFloat{"VK_EXT_shader_atomic_float", neverCore};
constexpr Extension pushDescriptor{"VK_KHR_push_descriptor", neverCore};
constexpr Extension calibration{"VK_EXT_calibrated_timestamps", neverCore};
constexpr Extension hostMemory{"VK_EXT_external_memory_host", neverCore};
constexpr Extension memoryFiles{"VK_KHR_external_memory_fd", neverCore};
constexpr Extension dmaBuffers{"VK_EXT_external_memory_dma_buf", neverCore};
constexpr Extension semaphoreFiles{"VK_KHR_external_semaphore_fd", neverCore};
constexpr Extension pciBus{"VK_EXT_pci_bus_info", neverCore};
constexpr Extension mapMemory2{"VK_KHR_map_memory2", neverCore, VK_MAKE_API_VERSION(0, 1, 3, 244)};
constexpr Extension placedMapping{"VK_EXT_map_memory_placed", neverCore,
                                  VK_MAKE_API_VERSION(0, 1, 3, 278)};
constexpr Extension matrices{"VK_KHR_cooperative_matrix", neverCore,
                             VK_MAKE_API_VERSION(0, 1, 3, 255)};
constexpr Extension portability{"VK_KHR_portability_subset", neverCore};
constexpr Extension multiprocessors{"VK_NV_shader_sm_builtins", neverCore};
constexpr Extension shaderCores{"VK_AMD_shader_core_properties", neverCore};

constexpr Extension usefulExtensions[] = {storage8,
                                          float16Int8,
                                          atomicInt64,
                                          subgroupTypes,
                                          uniformLayout,
                                          scalarLayout,
                                          memoryModel,
                                          floatControls,
                                          driverProperties,
                                          dotProduct,
                                          subgroupSizeControl,
                                          maintenance4,
                                          atomicFloat,
                                          pushDescriptor,
                                          calibration,
                                          portability,
                                          multiprocessors,
                                          shaderCores,
                                          hostMemory,
                                          formatFeatures,
                                          fma,
                                          matrices,
                                          memoryFiles,
                                          dmaBuffers,
                                          semaphoreFiles,
                                          pciBus};

bool has(const Adapter &adapter, const Extension &extension) {
  return adapter.properties.apiVersion >= extension.coreSince ||
         std::ranges::count(adapter.extensions, std::string_view(extension.name)) != 0;
}

/// A list of Vulkan structures, linked by `pNext`.
struct Chain {
  void *first = nullptr;

  template <class T> void add(T &structure, VkStructureType type, bool wanted = true) {
    if (!wanted)
      return;
    structure.sType = type;
    structure.pNext = std::exchange(first, &structure);
  }
};

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

struct ExtraProperties {
  VkPhysicalDeviceIDProperties id{};
  VkPhysicalDeviceSubgroupProperties subgroup{};
  VkPhysicalDeviceMaintenance3Properties maintenance3{};
  VkPhysicalDeviceMaintenance4Properties maintenance4{};
  placedMaps::Properties placedMaps;
  VkPhysicalDeviceFloatControlsProperties floats{};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): 0 stands for an unknown driver
  VkPhysicalDeviceDriverProperties driver{};
  VkPhysicalDeviceSubgroupSizeControlProperties subgroupSizes{};
  VkPhysicalDevicePushDescriptorPropertiesKHR push{};
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT hostMemory{};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV multiprocessors{};
  VkPhysicalDeviceShaderCorePropertiesAMD cores{};
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci{};
};

ExtraProperties queryProperties(const InstanceFunctions &vk, const Adapter &adapter) {
  ExtraProperties extra;
  Chain chain;
  chain.add(extra.id, TYPE(ID_PROPERTIES));
  chain.add(extra.subgroup, TYPE(SUBGROUP_PROPERTIES));
  chain.add(extra.maintenance3, TYPE(MAINTENANCE_3_PROPERTIES));
  chain.add(extra.maintenance4, TYPE(MAINTENANCE_4_PROPERTIES), has(adapter, maintenance4));
  chain.add(extra.placedMaps, extra.placedMaps.sType, has(adapter, placedMapping));
  chain.add(extra.floats, TYPE(FLOAT_CONTROLS_PROPERTIES), has(adapter, floatControls));
  chain.add(extra.driver, TYPE(DRIVER_PROPERTIES), has(adapter, driverProperties));
  chain.add(extra.subgroupSizes, TYPE(SUBGROUP_SIZE_CONTROL_PROPERTIES),
            has(adapter, subgroupSizeControl));
  chain.add(extra.push, TYPE(PUSH_DESCRIPTOR_PROPERTIES_KHR), has(adapter, pushDescriptor));
  chain.add(extra.hostMemory, TYPE(EXTERNAL_MEMORY_HOST_PROPERTIES_EXT), has(adapter, hostMemory));
  chain.add(extra.multiprocessors, TYPE(SHADER_SM_BUILTINS_PROPERTIES_NV),
            has(adapter, multiprocessors));
  chain.add(extra.cores, TYPE(SHADER_CORE_PROPERTIES_AMD), has(adapter, shaderCores));
  chain.add(extra.pci, TYPE(PCI_BUS_INFO_PROPERTIES_EXT), has(adapter, pciBus));
  VkPhysicalDeviceProperties2 all{TYPE(PROPERTIES_2), chain.first};
  vk.GetPhysicalDeviceProperties2(adapter.handle, &all);
  return extra;
}

void findExtensions(const InstanceFunctions &vk, Adapter &adapter, uint32_t newestRevision) {
  uint32_t count = 0;
  vk.EnumerateDeviceExtensionProperties(adapter.handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  vk.EnumerateDeviceExtensionProperties(adapter.handle, nullptr, &count, offered.data());
  auto take = [&](const Extension &extension) {
    auto matches = [&](const auto &one) {
      return one.extensionName == std::string_view(extension.name);
    };
    const bool isUsable =
        extension.name != matrices.name || (vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR &&
                                            adapter.properties.apiVersion >= VK_API_VERSION_1_3);
    if (isUsable && extension.knownSince <= newestRevision &&
        adapter.properties.apiVersion < extension.coreSince &&
        std::ranges::any_of(offered, matches))
      adapter.extensions.push_back(extension.name);
  };
  std::ranges::for_each(usefulExtensions, take);
  // A CPU device's memory is at its addresses anyway.
  if (!adapter.isCpu())
    std::ranges::for_each(std::array{mapMemory2, placedMapping}, take);
}

bool findQueueFamily(const InstanceFunctions &vk, Adapter &adapter) {
  const std::vector<VkQueueFamilyProperties> families = queueFamiliesOf(vk, adapter);
  // The last term is the workaround "prefer-compute-queue".
  auto merit = [](const VkQueueFamilyProperties &family) {
    return std::tuple((family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0,
                      family.timestampValidBits != 0,
                      (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0);
  };
  auto best = std::ranges::max_element(families, {}, merit);
  if (best == families.end() || !(best->queueFlags & VK_QUEUE_COMPUTE_BIT))
    return false;
  adapter.queueFamily = best - families.begin();
  adapter.queuesInFamily = std::max(best->queueCount, 1U);
  adapter.timestampBits = best->timestampValidBits;
  adapter.vulkanFeatures.core.sparseBinding = (best->queueFlags & VK_QUEUE_SPARSE_BINDING_BIT) != 0;
  return true;
}

bool canCalibrate(const InstanceFunctions &vk, const Adapter &adapter) {
  if (!has(adapter, calibration) || !vk.GetPhysicalDeviceCalibrateableTimeDomainsEXT)
    return false;
  std::vector<VkTimeDomainEXT> domains(8, VK_TIME_DOMAIN_MAX_ENUM_EXT);
  uint32_t count = domains.size();
  vk.GetPhysicalDeviceCalibrateableTimeDomainsEXT(adapter.handle, &count, domains.data());
  return std::ranges::count(domains, VK_TIME_DOMAIN_DEVICE_EXT) &&
         std::ranges::count(domains, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT);
}

/// Keeps the features that kernels can need. Others, such as robust access, cost speed.
void queryFeatures(const InstanceFunctions &vk, Adapter &adapter) {
  VulkanFeatures &features = adapter.vulkanFeatures;
  VkPhysicalDeviceFeatures2 all{TYPE(FEATURES_2), chainFeatures(adapter, features)};
  vk.GetPhysicalDeviceFeatures2(adapter.handle, &all);
  using Core = VkPhysicalDeviceFeatures;
  for (auto member :
       {&Core::shaderInt16, &Core::shaderInt64, &Core::shaderFloat64,
        &Core::shaderStorageImageExtendedFormats, &Core::shaderStorageImageReadWithoutFormat,
        &Core::shaderStorageImageWriteWithoutFormat})
    features.core.*member = all.features.*member;
  features.core.sparseBinding &= all.features.sparseBinding;
  // With the model on, even a module that does not use it needs this for its atomics.
  features.memoryModel.vulkanMemoryModel &= features.memoryModel.vulkanMemoryModelDeviceScope;
  features.matrices.cooperativeMatrixRobustBufferAccess = false;
  features.deviceAddress.bufferDeviceAddressCaptureReplay = false;
  features.deviceAddress.bufferDeviceAddressMultiDevice = false;
}

SubgroupFeatures subgroupFeatures(const VkPhysicalDeviceSubgroupProperties &subgroup,
                                  bool extendedTypes) {
  VkFlags classes =
      subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT ? subgroup.supportedOperations : 0;
  auto offers = [&](VkFlags bit) { return (classes & bit) != 0; };
  return {.basic = offers(VK_SUBGROUP_FEATURE_BASIC_BIT),
          .vote = offers(VK_SUBGROUP_FEATURE_VOTE_BIT),
          .ballot = offers(VK_SUBGROUP_FEATURE_BALLOT_BIT),
          .arithmetic = offers(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
          .shuffle = offers(VK_SUBGROUP_FEATURE_SHUFFLE_BIT),
          .shuffleRelative = offers(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
          .clustered = offers(VK_SUBGROUP_FEATURE_CLUSTERED_BIT),
          .extendedTypes = extendedTypes};
}

/// The compiler sets each width's modes on its own, so a mode counts only where that is allowed.
FloatFeatures floatModes(const VkPhysicalDeviceFloatControlsProperties &controls, unsigned bits) {
  auto pick = [&](VkBool32 half, VkBool32 single, VkBool32 wide) {
    return (bits == 16 ? half : bits == 32 ? single : wide) != 0;
  };
  auto standsAlone = [&](VkShaderFloatControlsIndependence independence) {
    return independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ||
           (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY && bits == 32);
  };
  FloatFeatures modes;
  modes.preserveDenormalsMode =
      standsAlone(controls.denormBehaviorIndependence) &&
      pick(controls.shaderDenormPreserveFloat16, controls.shaderDenormPreserveFloat32,
           controls.shaderDenormPreserveFloat64);
  modes.keepsDenormals = modes.preserveDenormalsMode;
  modes.preserveSpecialsMode = pick(controls.shaderSignedZeroInfNanPreserveFloat16,
                                    controls.shaderSignedZeroInfNanPreserveFloat32,
                                    controls.shaderSignedZeroInfNanPreserveFloat64);
  modes.roundToNearestMode =
      standsAlone(controls.roundingModeIndependence) &&
      pick(controls.shaderRoundingModeRTEFloat16, controls.shaderRoundingModeRTEFloat32,
           controls.shaderRoundingModeRTEFloat64);
  return modes;
}

DeviceFeatures compilerFeatures(const Adapter &adapter, const ExtraProperties &extra) {
  const VulkanFeatures &has = adapter.vulkanFeatures;
  DeviceFeatures features;
  features.int8 = has.float16Int8.shaderInt8;
  features.int16 = has.core.shaderInt16;
  features.int64 = has.core.shaderInt64;
  features.float16 = has.float16Int8.shaderFloat16;
  features.float64 = has.core.shaderFloat64;
  features.storage8 = has.storage8.storageBuffer8BitAccess;
  features.storage16 = has.storage16.storageBuffer16BitAccess;
  features.int64Atomics = features.int64 && has.atomicInt64.shaderBufferInt64Atomics &&
                          has.atomicInt64.shaderSharedInt64Atomics;
  features.floatAtomicAdd =
      has.atomicFloat.shaderBufferFloat32AtomicAdd && has.atomicFloat.shaderSharedFloat32AtomicAdd;
  features.integerDotProduct = has.dotProduct.shaderIntegerDotProduct;
  features.cooperativeMatrices = !adapter.matrixProducts.empty();
  features.images = has.core.shaderStorageImageWriteWithoutFormat;
  features.readWriteImages = features.images && has.core.shaderStorageImageReadWithoutFormat;
  features.subgroups =
      subgroupFeatures(extra.subgroup, has.subgroupTypes.shaderSubgroupExtendedTypes);
  features.half = floatModes(extra.floats, 16);
  features.single = floatModes(extra.floats, 32);
  features.doublePrecision = floatModes(extra.floats, 64);
  features.maxPushConstantSize = adapter.limits().maxPushConstantsSize;
  features.maxUniformBufferSize = adapter.limits().maxUniformBufferRange;
  // A module that uses subgroups has work-groups of one row.
  features.maxWorkGroupSize = std::min(adapter.limits().maxComputeWorkGroupInvocations,
                                       adapter.limits().maxComputeWorkGroupSize[0]);
  return features;
}

uint64_t findLargestBuffer(const Adapter &adapter, const ExtraProperties &extra) {
  // For aligning a pointer, and for the pages around it.
  constexpr uint64_t slack = 1 << 17;
  uint64_t reach = adapter.largestAllocation - slack;
  if (!adapter.hasDeviceAddresses()) {
    reach = std::min<uint64_t>(
        {reach, adapter.limits().maxStorageBufferRange, Buffer::largestWithOffsets});
  } else if (adapter.isCpu() || !adapter.hasPointers()) {
    // Kernels have 32-bit offsets, which may be negative.
    const uint64_t bound =
        std::min<uint64_t>(adapter.limits().maxStorageBufferRange, Buffer::largestWithOffsets);
    reach = std::min(reach, std::max<uint64_t>(INT32_MAX, adapter.isCpu() ? 0 : bound));
  } else if (has(adapter, maintenance4)) {
    if (adapter.vulkanFeatures.core.sparseBinding)
      reach = std::max(reach, adapter.limits().sparseAddressSpaceSize / 2);
    reach = std::min(reach, extra.maintenance4.maxBufferSize - slack);
  }
  // The rest is left to the driver, or to the host whose memory it is.
  return std::min(reach, adapter.memorySize / 8 * (adapter.usesHostMemory() ? 4 : 7));
}

void describeMemory(Adapter &adapter, const ExtraProperties &extra) {
  for (uint32_t index = 0; index < adapter.memory.memoryHeapCount; ++index) {
    const VkMemoryHeap &heap = adapter.memory.memoryHeaps[index];
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      adapter.memorySize = std::max(adapter.memorySize, heap.size);
  }
  const VkPhysicalDeviceLimits &limits = adapter.limits();
  adapter.bufferAlignment = std::max<uint64_t>(
      {sizeof(uint64_t) * 16, limits.minStorageBufferOffsetAlignment,
       limits.minUniformBufferOffsetAlignment, limits.minTexelBufferOffsetAlignment});
  adapter.hostPageSize = extra.hostMemory.minImportedHostPointerAlignment;
  if (adapter.vulkanFeatures.placedMaps.memoryMapPlaced)
    adapter.placedMapAlignment = extra.placedMaps.minPlacedMemoryMapAlignment;
  constexpr uint64_t driverPadding = 1 << 16;
  adapter.largestAllocation =
      (extra.maintenance3.maxMemoryAllocationSize / driverPadding - 1) * driverPadding;
  uint64_t largest = findLargestBuffer(adapter, extra);
  adapter.maxBufferSize = largest - largest % adapter.bufferAlignment;
}

void describeSubgroups(Adapter &adapter, const ExtraProperties &extra) {
  const VkPhysicalDeviceSubgroupSizeControlProperties &sizes = extra.subgroupSizes;
  adapter.subgroupSize = std::max(extra.subgroup.subgroupSize, 1U);
  adapter.subgroupSizes = {adapter.subgroupSize};
  if (sizes.minSubgroupSize == sizes.maxSubgroupSize)
    return;
  if (!adapter.vulkanFeatures.subgroupSizeControl.subgroupSizeControl ||
      !(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
    // Only in SPIR-V before 1.6 is a size that was not asked for always the one that is reported.
    adapter.target = std::min(adapter.target, Target::Vulkan1_2);
    return;
  }
  adapter.subgroupSizes.clear();
  for (uint32_t size = std::max(sizes.minSubgroupSize, 1U); size <= sizes.maxSubgroupSize;
       size *= 2)
    adapter.subgroupSizes.push_back(size);
  adapter.maxSubgroups = sizes.maxComputeWorkgroupSubgroups;
}

uint32_t countComputeUnits(const Adapter &adapter, const ExtraProperties &extra) {
  if (adapter.isCpu())
    return std::thread::hardware_concurrency();
  return extra.multiprocessors.shaderSMCount + extra.cores.shaderEngineCount *
                                                   extra.cores.shaderArraysPerEngineCount *
                                                   extra.cores.computeUnitsPerShaderArray;
}

/// A pipeline has only the one stage.
void mergeDescriptorLimits(VkPhysicalDeviceLimits &limits) {
  auto lower = [](uint32_t &limit, uint32_t other) { limit = std::min(limit, other); };
  lower(limits.maxPerStageDescriptorSamplers, limits.maxDescriptorSetSamplers);
  lower(limits.maxPerStageDescriptorUniformBuffers, limits.maxDescriptorSetUniformBuffers);
  lower(limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers);
  lower(limits.maxPerStageDescriptorSampledImages, limits.maxDescriptorSetSampledImages);
  lower(limits.maxPerStageDescriptorStorageImages, limits.maxDescriptorSetStorageImages);
}

Target targetFor(uint32_t apiVersion) {
  return apiVersion >= VK_API_VERSION_1_3   ? Target::Vulkan1_3
         : apiVersion >= VK_API_VERSION_1_2 ? Target::Vulkan1_2
                                            : Target::Vulkan1_1;
}

} // namespace

void *chainFeatures(const Adapter &adapter, VulkanFeatures &all) {
  bool vulkan12 = adapter.properties.apiVersion >= VK_API_VERSION_1_2;
  Chain chain;
  chain.add(all.storage16, TYPE(16BIT_STORAGE_FEATURES));
  chain.add(all.variablePointers, TYPE(VARIABLE_POINTERS_FEATURES));
  chain.add(all.deviceAddress, TYPE(BUFFER_DEVICE_ADDRESS_FEATURES), vulkan12);
  chain.add(all.hostQueryReset, TYPE(HOST_QUERY_RESET_FEATURES), vulkan12);
  chain.add(all.timeline, TYPE(TIMELINE_SEMAPHORE_FEATURES), vulkan12);
  chain.add(all.storage8, TYPE(8BIT_STORAGE_FEATURES), has(adapter, storage8));
  chain.add(all.float16Int8, TYPE(SHADER_FLOAT16_INT8_FEATURES), has(adapter, float16Int8));
  chain.add(all.atomicInt64, TYPE(SHADER_ATOMIC_INT64_FEATURES), has(adapter, atomicInt64));
  chain.add(all.atomicFloat, TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT), has(adapter, atomicFloat));
  chain.add(all.dotProduct, TYPE(SHADER_INTEGER_DOT_PRODUCT_FEATURES), has(adapter, dotProduct));
  chain.add(all.subgroupTypes, TYPE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES),
            has(adapter, subgroupTypes));
  chain.add(all.subgroupSizeControl, TYPE(SUBGROUP_SIZE_CONTROL_FEATURES),
            has(adapter, subgroupSizeControl));
  chain.add(all.uniformLayout, TYPE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES),
            has(adapter, uniformLayout));
  chain.add(all.scalarLayout, TYPE(SCALAR_BLOCK_LAYOUT_FEATURES), has(adapter, scalarLayout));
  chain.add(all.memoryModel, TYPE(VULKAN_MEMORY_MODEL_FEATURES), has(adapter, memoryModel));
  chain.add(all.maintenance4, TYPE(MAINTENANCE_4_FEATURES), has(adapter, maintenance4));
  chain.add(all.placedMaps, all.placedMaps.sType, has(adapter, placedMapping));
  chain.add(all.fma, all.fma.sType, has(adapter, fma));
  chain.add(all.portability, all.portability.sType, has(adapter, portability));
  chain.add(all.matrices, TYPE(COOPERATIVE_MATRIX_FEATURES_KHR), has(adapter, matrices));
  return chain.first;
}

std::vector<VkQueueFamilyProperties> queueFamiliesOf(const InstanceFunctions &vk,
                                                     const Adapter &adapter) {
  uint32_t count = 0;
  vk.GetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vk.GetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, families.data());
  return families;
}

std::optional<Adapter> describeAdapter(const InstanceFunctions &vk, VkPhysicalDevice handle,
                                       uint32_t newestRevision) {
  Adapter adapter;
  adapter.handle = handle;
  vk.GetPhysicalDeviceProperties(handle, &adapter.properties);
  if (adapter.properties.apiVersion < VK_API_VERSION_1_1 || !findQueueFamily(vk, adapter))
    return std::nullopt;
  vk.GetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
  mergeDescriptorLimits(adapter.properties.limits);
  findExtensions(vk, adapter, newestRevision);
  queryFeatures(vk, adapter);
  ExtraProperties extra = queryProperties(vk, adapter);
  if (adapter.vulkanFeatures.matrices.cooperativeMatrix)
    adapter.matrixProducts = findMatrixProducts(vk, handle);

  adapter.name = adapter.properties.deviceName;
  adapter.driver = extra.driver.driverName;
  if (extra.driver.driverInfo[0])
    adapter.driver += std::string(" ") + extra.driver.driverInfo;
  adapter.target = targetFor(adapter.properties.apiVersion);
  DeviceFeatures features = compilerFeatures(adapter, extra);
  adapter.workarounds = target::workaroundsFor(extra.driver.driverID,
                                               target::findDriverVersion(extra.driver.driverInfo));
  describeMemory(adapter, extra);
  describeSubgroups(adapter, extra);
  features.maxWorkGroupSize = std::min<uint64_t>(
      features.maxWorkGroupSize, uint64_t{adapter.maxSubgroups} * adapter.subgroupSize);
  adapter.features = std::make_shared<DeviceFeatures>(features);
  adapter.computeUnits = countComputeUnits(adapter, extra);
  adapter.maxPushDescriptors = extra.push.maxPushDescriptors;
  adapter.hasWideFormatFeatures = has(adapter, formatFeatures);
  adapter.calibratedTimestamps = canCalibrate(vk, adapter);
  if (has(adapter, pciBus))
    adapter.pciAddress = {extra.pci.pciDomain, extra.pci.pciBus, extra.pci.pciDevice,
                          extra.pci.pciFunction};
  if (has(adapter, memoryFiles))
    adapter.sharing.importedMemory = findImportableMemory(vk, adapter, has(adapter, dmaBuffers));
  if (has(adapter, semaphoreFiles))
    findSharedSemaphores(vk, adapter);
  std::ranges::copy(extra.id.deviceUUID, adapter.deviceUuid.begin());
  std::ranges::copy(extra.id.driverUUID, adapter.driverUuid.begin());
  return adapter;
}

const char *Adapter::kind() const {
  switch (properties.deviceType) {
  case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return "discrete GPU";
  case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return "integrated GPU";
  case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return "virtual GPU";
  case VK_PHYSICAL_DEVICE_TYPE_CPU: return "CPU";
  default: return "device";
  }
}

VkBufferUsageFlags Adapter::bufferUsage() const {
  return VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
         VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
         (hasDeviceAddresses() ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
}

bool Adapter::usesHostMemory() const {
  constexpr VkFlags fastForBoth =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU &&
         std::any_of(memory.memoryTypes, memory.memoryTypes + memory.memoryTypeCount,
                     [](const VkMemoryType &type) { return type.propertyFlags == fastForBoth; });
}

std::string Adapter::identity() const {
  std::string text = name + '\n' + driver + '\n';
  for (uint32_t number : {properties.vendorID, properties.deviceID, properties.driverVersion})
    text += std::to_string(number) + '\n';
  return text.append(bytesOf(driverUuid)).append(bytesOf(properties.pipelineCacheUUID));
}

} // namespace clast::runtime
