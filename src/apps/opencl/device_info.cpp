#include "apps/opencl/command_buffer.h"
#include "apps/opencl/image_limits.h"
#include "apps/opencl/platform.h"
#include "apps/opencl/profile.h"
#include "apps/opencl/shared_allocations.h"
#include "apps/opencl/sharing.h"
#include "apps/opencl/spirv_support.h"
#include "clast/compiler.h"
#include "support/text.h"

#include <cmath>

namespace clast::opencl {
namespace {

using Answer = std::optional<Info>;

Info uintInfo(uint64_t value) { return Info::of<cl_uint>(value); }
Info ulongInfo(uint64_t value) { return Info::of<cl_ulong>(value); }
Info sizeInfo(uint64_t value) { return Info::of<size_t>(value); }

Answer identity(Device &device, cl_device_info name) {
  const runtime::Adapter &adapter = device.adapter();
  switch (name) {
  case CL_DEVICE_TYPE: return ulongInfo(device.type());
  case CL_DEVICE_NAME: return Info::text(adapter.name);
  // Applications that see a GPU vendor's name use that vendor's assembly and options.
  case CL_DEVICE_VENDOR: return Info::text("Clast");
  case CL_DEVICE_VENDOR_ID: return uintInfo(adapter.properties.vendorID);
  case CL_DRIVER_VERSION: return Info::text(std::string(version()) + " on " + adapter.driver);
  case CL_DEVICE_PROFILE: return Info::text(profileName(adapter));
  case CL_DEVICE_VERSION: return Info::text(versionText(device.version()));
  case CL_DEVICE_NUMERIC_VERSION: return uintInfo(device.version());
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return Info::text("v0000-01-01-00");
  case CL_DEVICE_PLATFORM: return Info::of<cl_platform_id>(device.platform().handle());
  case CL_DEVICE_UUID_KHR: return Info::array(adapter.deviceUuid);
  case CL_DRIVER_UUID_KHR: return Info::array(adapter.driverUuid);
  case CL_DEVICE_LUID_KHR: return Info::array(std::array<cl_uchar, CL_LUID_SIZE_KHR>());
  case CL_DEVICE_AVAILABLE: return uintInfo(!isForkedChild());
  case CL_DEVICE_REFERENCE_COUNT:
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE:
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return uintInfo(1);
  default: return std::nullopt;
  }
}

Answer absentFeatures(Device &, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_LUID_VALID_KHR:
  case CL_DEVICE_NODE_MASK_KHR:
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
  case CL_DEVICE_PIPE_SUPPORT:
  case CL_DEVICE_MAX_PIPE_ARGS:
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return uintInfo(0);
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: return ulongInfo(0);
  case CL_DEVICE_PARENT_DEVICE: return Info::of<cl_device_id>(nullptr);
  case CL_DEVICE_PARTITION_PROPERTIES: return Info::of<cl_device_partition_property>(0);
  case CL_DEVICE_PARTITION_TYPE:
  case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return Info();
  case CL_DEVICE_BUILT_IN_KERNELS: return Info::text("");
  default: return std::nullopt;
  }
}

Answer execution(Device &device, cl_device_info name) {
  const runtime::Adapter &adapter = device.adapter();
  uint32_t groupSize = adapter.features->maxWorkGroupSize;
  switch (name) {
  // Vulkan has no portable query for these two, and programs divide by them.
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return uintInfo(adapter.computeUnits ? adapter.computeUnits : 16);
  case CL_DEVICE_MAX_CLOCK_FREQUENCY: return uintInfo(1000);
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return uintInfo(3);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
    std::vector<size_t> sizes;
    for (uint32_t size : adapter.limits().maxComputeWorkGroupSize)
      sizes.push_back(std::min(size, groupSize));
    return Info::array(sizes);
  }
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return sizeInfo(groupSize);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return sizeInfo(adapter.subgroupSize);
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return Info::array(
        std::vector<size_t>(adapter.subgroupSizes.begin(), adapter.subgroupSizes.end()));
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    return uintInfo(device.has("__opencl_c_subgroups")
                        ? std::min(groupSize / adapter.subgroupSizes.front(), adapter.maxSubgroups)
                        : 0);
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: return uintInfo(CL_TRUE);
  case CL_DEVICE_EXECUTION_CAPABILITIES: return ulongInfo(CL_EXEC_KERNEL);
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    return ulongInfo(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
    return sizeInfo(std::max(std::ceil(adapter.limits().timestampPeriod), 1.0F));
  case CL_DEVICE_PRINTF_BUFFER_SIZE: return sizeInfo(InterfaceOptions().printfBufferSize);
  default: return std::nullopt;
  }
}

Answer memory(Device &device, cl_device_info name) {
  constexpr uint64_t mebibyte = 1 << 20;
  const runtime::Adapter &adapter = device.adapter();
  const VkPhysicalDeviceLimits &limits = adapter.limits();
  switch (name) {
  case CL_DEVICE_ADDRESS_BITS: return uintInfo(64);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ulongInfo(adapter.maxBufferSize);
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    // OpenCL wants one buffer to hold a quarter of the memory, or else a gibibyte.
    return ulongInfo(adapter.maxBufferSize >= 1024 * mebibyte
                         ? adapter.memorySize
                         : std::min(adapter.memorySize, 4 * adapter.maxBufferSize));
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return uintInfo(adapter.bufferAlignment * 8);
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return uintInfo(sizeof(cl_long16));
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return uintInfo(CL_READ_WRITE_CACHE);
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return uintInfo(adapter.isCpu() ? 64 : 128);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ulongInfo(mebibyte);
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return uintInfo(device.sharesHostMemory());
  case CL_DEVICE_LOCAL_MEM_TYPE: return uintInfo(adapter.isCpu() ? CL_GLOBAL : CL_LOCAL);
  case CL_DEVICE_LOCAL_MEM_SIZE: return ulongInfo(limits.maxComputeSharedMemorySize);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return ulongInfo(4 * mebibyte);
  case CL_DEVICE_MAX_CONSTANT_ARGS: return uintInfo(maxConstantArguments(adapter));
  case CL_DEVICE_MAX_PARAMETER_SIZE: return sizeInfo(1024);
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return sizeInfo(device.has("__opencl_c_program_scope_global_variables") ? mebibyte : 0);
  default: return std::nullopt;
  }
}

Answer sharedMemory(Device &device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_SVM_CAPABILITIES: return ulongInfo(svmCapabilities(device));
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    return ulongInfo(usmCapabilities(device, CL_MEM_TYPE_DEVICE_INTEL));
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return ulongInfo(usmCapabilities(device, CL_MEM_TYPE_SHARED_INTEL));
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL: return ulongInfo(0);
  default: return std::nullopt;
  }
}

Answer images(Device &device, cl_device_info name) {
  const VkPhysicalDeviceLimits &limits = device.adapter().limits();
  ImageLimits sizes(device.adapter());
  auto count = [](uint32_t limit, uint32_t enough) { return uintInfo(std::min(limit, enough)); };
  switch (name) {
  case CL_DEVICE_IMAGE_SUPPORT: return uintInfo(CL_TRUE);
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    return uintInfo(device.has("cl_khr_image2d_from_buffer"));
  case CL_DEVICE_MAX_READ_IMAGE_ARGS: return count(limits.maxPerStageDescriptorSampledImages, 128);
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    return count(limits.maxPerStageDescriptorStorageImages, 64);
  case CL_DEVICE_MAX_SAMPLERS: return count(limits.maxPerStageDescriptorSamplers, 16);
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return sizeInfo(sizes.size2D);
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH: return sizeInfo(sizes.size3D);
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return sizeInfo(sizes.bufferTexels);
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return sizeInfo(sizes.layers);
  default: return std::nullopt;
  }
}

Info floatConfiguration(Device &device, unsigned bits) {
  bool probed = static_cast<bool>(device.open());
  const DeviceFeatures &features =
      probed ? device.runtime().features() : *device.adapter().features;
  cl_device_fp_config config = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA;
  if (features.floatFeatures(bits).keepsDenormals)
    config |= CL_FP_DENORM;
  // Conversions are the only way to round in a direction, and OpenCL 1.2 asks this of doubles.
  if (bits == 64)
    config |= CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  return ulongInfo(bits == 32 ? config | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : config);
}

Answer arithmetic(Device &device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return uintInfo(1);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return uintInfo(device.has("cl_khr_fp64"));
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return uintInfo(device.has("cl_khr_fp16"));
  case CL_DEVICE_HALF_FP_CONFIG:
    return device.has("cl_khr_fp16") ? floatConfiguration(device, 16) : ulongInfo(0);
  case CL_DEVICE_SINGLE_FP_CONFIG: return floatConfiguration(device, 32);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return device.has("cl_khr_fp64") ? floatConfiguration(device, 64) : ulongInfo(0);
  default: return std::nullopt;
  }
}

Answer dotProducts(Device &device, cl_device_info name) {
  if (!device.has("cl_khr_integer_dot_product"))
    return std::nullopt;
  switch (name) {
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return ulongInfo(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                     CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return Info::of<cl_device_integer_dot_product_acceleration_properties_khr>({});
  default: return std::nullopt;
  }
}

/// The headers that Debian has lack cl_ext_float_atomics.
Answer floatAtomics(Device &device, cl_device_info name) {
  enum : cl_device_info { Single = 0x4231, Double, Half };
  constexpr cl_bitfield addMinAndMaxInGlobalAndLocal = 0x60006;
  if (name < Single || name > Half)
    return std::nullopt;
  bool present =
      name == Single || (name == Double && device.has("__opencl_c_ext_fp64_global_atomic_add"));
  return ulongInfo(present ? addMinAndMaxInGlobalAndLocal : 0);
}

cl_device_atomic_capabilities atomicCapabilities(const Device &device) {
  auto bitIf = [&](const char *feature, cl_bitfield bit) { return device.has(feature) ? bit : 0; };
  return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
         bitIf("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
         bitIf("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
         bitIf("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
         bitIf("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

std::vector<std::string> featuresStartingWith(const Device &device, std::string_view prefix) {
  std::vector<std::string> names = device.features();
  std::erase_if(names, [&](const std::string &name) { return !name.starts_with(prefix); });
  return names;
}

Answer sharing(Device &device, cl_device_info name) {
  if (const auto &address = device.adapter().pciAddress;
      address && name == CL_DEVICE_PCI_BUS_INFO_KHR)
    return Info::array(*address);
  return sharingInfo({&device}, name);
}

Answer commandBuffers(Device &, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
    return ulongInfo(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                     CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR);
  case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
    return ulongInfo(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: return ulongInfo(0);
  case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR: return ulongInfo(updatableFields);
  default: return std::nullopt;
  }
}

Answer languages(Device &device, cl_device_info name) {
  std::vector<cl_name_version> versions;
  switch (name) {
  case CL_DEVICE_EXTENSIONS: return Info::text(join(featuresStartingWith(device, "cl"), " "));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return withVersions(featuresStartingWith(device, "cl"), CL_MAKE_VERSION(1, 0, 0));
  case CL_DEVICE_OPENCL_C_FEATURES:
    return withVersions(featuresStartingWith(device, "__opencl_c_"), openCL30);
  case CL_DEVICE_OPENCL_C_VERSION: return Info::text("OpenCL C 1.2 Clast");
  case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return uintInfo(CL_MAKE_VERSION(1, 2, 0));
  case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: return uintInfo(CL_MAKE_VERSION(1, 0, 0));
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    for (auto [major, minor] : {std::pair{1, 0}, {1, 1}, {1, 2}, {3, 0}})
      versions.push_back(nameAndVersion("OpenCL C", CL_MAKE_VERSION(major, minor, 0)));
    if (device.version() >= openCL31)
      versions.push_back(nameAndVersion("OpenCL C", openCL31));
    return Info::array(versions);
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return ulongInfo(atomicCapabilities(device));
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return ulongInfo(atomicCapabilities(device) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                     CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return uintInfo(device.has("__opencl_c_generic_address_space"));
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return uintInfo(device.has("__opencl_c_work_group_collective_functions"));
  default: return std::nullopt;
  }
}

Checked<Info> getDeviceInfo(Device &device, cl_device_info name) {
  for (auto group : {identity, execution, memory, sharedMemory, images, arithmetic, dotProducts,
                     floatAtomics, commandBuffers, sharing, languages, spirvInfo, absentFeatures})
    if (Answer answer = group(device, name))
      return *answer;
  return ApiError{CL_INVALID_VALUE};
}

/// A root device is not counted.
Status keepDevice(Device &) { return {}; }

Status getHostTimer(Device &, cl_ulong *hostTime) {
  CLAST_REQUIRE(hostTime, CL_INVALID_VALUE);
  *hostTime = runtime::hostTime();
  return {};
}

/// The runtime gives the device's times on the host's clock.
Status getDeviceAndHostTimer(Device &, cl_ulong *deviceTime, cl_ulong *hostTime) {
  CLAST_REQUIRE(deviceTime && hostTime, CL_INVALID_VALUE);
  *deviceTime = *hostTime = runtime::hostTime();
  return {};
}

} // namespace

void addDeviceEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clGetDeviceInfo, getDeviceInfo);
  CLAST_ENTRY(clRetainDevice, keepDevice);
  CLAST_ENTRY(clReleaseDevice, keepDevice);
  CLAST_ENTRY(clGetHostTimer, getHostTimer);
  CLAST_ENTRY(clGetDeviceAndHostTimer, getDeviceAndHostTimer);
}

} // namespace clast::opencl
