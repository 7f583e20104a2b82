#include "apps/opencl/spirv_support.h"

#include "support/text.h"

#include <spirv/unified1/spirv.hpp>

namespace clast::opencl {
namespace {

constexpr unsigned highestMinorVersion = 6;

/// What SPIR-V has for a feature or an extension of OpenCL.
struct Counterpart {
  /// Null for what every device has.
  const char *feature;
  std::vector<cl_uint> capabilities;
  const char *extension = nullptr;
};

std::vector<Counterpart> counterparts() {
  using namespace spv;
  return {
      {nullptr,
       {CapabilityAddresses, CapabilityFloat16Buffer, CapabilityInt8, CapabilityInt16,
        CapabilityInt64, CapabilityKernel, CapabilityLinkage, CapabilityVector16,
        CapabilityUniformDecoration, CapabilityGenericPointer, CapabilityGroups}},
      {"__opencl_c_images",
       {CapabilityImageBasic, CapabilityLiteralSampler, CapabilitySampled1D, CapabilityImage1D,
        CapabilitySampledBuffer, CapabilityImageBuffer}},
      {"__opencl_c_read_write_images", {CapabilityImageReadWrite}},
      {"cl_khr_mipmap_image_writes", {CapabilityImageMipmap}},
      {"cl_khr_fp16", {CapabilityFloat16}},
      {"cl_khr_fp64", {CapabilityFloat64}},
      {"cl_khr_int64_base_atomics", {CapabilityInt64Atomics}},
      {"__opencl_c_subgroups", {CapabilitySubgroupDispatch}},
      {"cl_khr_subgroup_non_uniform_vote",
       {CapabilityGroupNonUniform, CapabilityGroupNonUniformVote}},
      {"cl_khr_subgroup_ballot", {CapabilityGroupNonUniformBallot}},
      {"cl_khr_subgroup_non_uniform_arithmetic", {CapabilityGroupNonUniformArithmetic}},
      {"cl_khr_subgroup_clustered_reduce", {CapabilityGroupNonUniformClustered}},
      {"cl_khr_subgroup_shuffle", {CapabilityGroupNonUniformShuffle}},
      {"cl_khr_subgroup_shuffle_relative", {CapabilityGroupNonUniformShuffleRelative}},
      {"cl_khr_subgroup_rotate", {CapabilityGroupNonUniformRotateKHR}, "SPV_KHR_subgroup_rotate"},
      {"cl_khr_expect_assume", {CapabilityExpectAssumeKHR}, "SPV_KHR_expect_assume"},
      {"cl_khr_extended_bit_ops", {CapabilityBitInstructions}, "SPV_KHR_bit_instructions"},
      {"cl_khr_integer_dot_product",
       {CapabilityDotProduct, CapabilityDotProductInput4x8Bit,
        CapabilityDotProductInput4x8BitPacked},
       "SPV_KHR_integer_dot_product"},
      {"cl_khr_spirv_linkonce_odr", {}, "SPV_KHR_linkonce_odr"},
      {"cl_khr_spirv_no_integer_wrap_decoration", {}, "SPV_KHR_no_integer_wrap_decoration"},
      {"cl_ext_float_atomics", {CapabilityAtomicFloat32AddEXT}, "SPV_EXT_shader_atomic_float_add"},
      {"cl_ext_float_atomics",
       {CapabilityAtomicFloat32MinMaxEXT},
       "SPV_EXT_shader_atomic_float_min_max"},
      {"__opencl_c_ext_fp64_global_atomic_add",
       {CapabilityAtomicFloat64AddEXT, CapabilityAtomicFloat64MinMaxEXT}}};
}

Info versions(bool asText) {
  std::vector<std::string> names;
  std::vector<cl_name_version> entries;
  for (unsigned minor = 0; minor <= highestMinorVersion; ++minor) {
    names.push_back("SPIR-V_1." + std::to_string(minor));
    entries.push_back(nameAndVersion("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
  }
  return asText ? Info::text(join(names, " ")) : Info::array(entries);
}

/// The application keeps pointers to the extensions' names.
Info supported(const Device &device, bool asExtensions) {
  std::vector<cl_uint> capabilities;
  std::vector<const char *> extensions;
  for (const Counterpart &row : counterparts()) {
    if (row.feature && !device.has(row.feature))
      continue;
    capabilities.insert(capabilities.end(), row.capabilities.begin(), row.capabilities.end());
    if (row.extension)
      extensions.push_back(row.extension);
  }
  return asExtensions ? Info::array(extensions) : Info::array(capabilities);
}

} // namespace

std::optional<Info> spirvInfo(Device &device, cl_device_info name) {
  switch (name) {
  case CL_DEVICE_IL_VERSION: return versions(true);
  case CL_DEVICE_ILS_WITH_VERSION: return versions(false);
  case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
    return Info::array(std::array{"OpenCL.std", "OpenCL.DebugInfo.100"});
  case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return supported(device, true);
  case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return supported(device, false);
  default: return std::nullopt;
  }
}

} // namespace clast::opencl
