#include "runtime/requirements.h"

#include "clast/device.h"
#include "spirv/rewriting.h"
#include "support/text.h"

#include <set>

namespace clast::runtime {
namespace {

struct Requirement {
  bool isMet = true;
  std::string feature;
};

Requirement ofCapability(uint32_t capability, const Adapter &adapter) {
  // SPV_KHR_fma is newer than Debian's headers.
  constexpr uint32_t capabilityFma = 6030;
  const DeviceFeatures &has = *adapter.features;
  const SubgroupFeatures &subgroups = has.subgroups;
  switch (capability) {
  case spv::CapabilityInt8: return {has.int8, "int8"};
  case spv::CapabilityInt16: return {has.int16, "int16"};
  case spv::CapabilityInt64: return {has.int64, "int64"};
  case spv::CapabilityFloat16: return {has.float16, "float16"};
  case spv::CapabilityFloat64: return {has.float64, "float64"};
  case spv::CapabilityStorageBuffer8BitAccess: return {has.storage8, "storage8"};
  case spv::CapabilityStorageBuffer16BitAccess: return {has.storage16, "storage16"};
  case spv::CapabilityInt64Atomics: return {has.int64Atomics, "int64-atomics"};
  case spv::CapabilityAtomicFloat32AddEXT: return {has.floatAtomicAdd, "float-atomic-add"};
  case spv::CapabilityDotProduct: return {has.integerDotProduct, "integer-dot-product"};
  case spv::CapabilityStorageImageWriteWithoutFormat: return {has.images, "images"};
  case spv::CapabilityStorageImageReadWithoutFormat:
    return {has.readWriteImages, "read-write-images"};
  case spv::CapabilityGroupNonUniform: return {subgroups.basic, "subgroup-basic"};
  case spv::CapabilityGroupNonUniformVote: return {subgroups.vote, "subgroup-vote"};
  case spv::CapabilityGroupNonUniformBallot: return {subgroups.ballot, "subgroup-ballot"};
  case spv::CapabilityGroupNonUniformArithmetic:
    return {subgroups.arithmetic, "subgroup-arithmetic"};
  case spv::CapabilityGroupNonUniformShuffle: return {subgroups.shuffle, "subgroup-shuffle"};
  case spv::CapabilityGroupNonUniformShuffleRelative:
    return {subgroups.shuffleRelative, "subgroup-shuffle-relative"};
  case spv::CapabilityGroupNonUniformClustered: return {subgroups.clustered, "subgroup-clustered"};
  case spv::CapabilityPhysicalStorageBufferAddresses:
    return {adapter.hasDeviceAddresses(), "device addresses (-physical-storage-buffers)"};
  case capabilityFma: return {false, "fma-instruction (-spv-khr-fma)"};
  default: return {};
  }
}

Requirement ofExecutionMode(uint32_t mode, uint32_t bits, const Adapter &adapter) {
  const FloatFeatures &has = adapter.features->floatFeatures(bits);
  const std::string type = bits == 16 ? "half" : bits == 32 ? "float" : "double";
  switch (mode) {
  case spv::ExecutionModeDenormPreserve:
    return {has.preserveDenormalsMode, type + "-denormals-mode"};
  case spv::ExecutionModeSignedZeroInfNanPreserve:
    return {has.preserveSpecialsMode, type + "-specials-mode"};
  case spv::ExecutionModeRoundingModeRTE: return {has.roundToNearestMode, type + "-rte-mode"};
  default: return {};
  }
}

} // namespace

Status checkRequirements(std::span<const uint32_t> module, const Adapter &adapter) {
  Result<spirv::Instructions> instructions = spirv::parse(module);
  if (!instructions)
    return Failure{Fault::InvalidModule, instructions.error().message};
  std::set<std::string> missing;
  for (const spirv::Instruction &instruction : *instructions) {
    Requirement requirement;
    if (instruction.opcode == spv::OpCapability)
      requirement = ofCapability(operandOf(instruction, 0), adapter);
    else if (instruction.opcode == spv::OpExecutionMode)
      requirement = ofExecutionMode(operandOf(instruction, 1), operandOf(instruction, 2), adapter);
    else if (instruction.opcode == spv::OpFunction)
      break;
    if (!requirement.isMet)
      missing.insert(requirement.feature);
  }
  if (missing.empty())
    return {};
  return Failure{Fault::Unsupported, "the module needs " + join(missing, ", ") + ", which " +
                                         adapter.name +
                                         " lacks; compile it with --device or --features"};
}

} // namespace clast::runtime
