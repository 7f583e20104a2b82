#include "runtime/requirements.h"

#include "clast/device.h"
#include "runtime/matrices.h"
#include "spirv/fma.h"
#include "spirv/newer.h"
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
  case spv::CapabilityVulkanMemoryModel:
    return {adapter.vulkanFeatures.memoryModel.vulkanMemoryModel != 0,
            "Vulkan's memory model (-vulkan-memory-model)"};
  case spirv::capabilityFma:
    return {adapter.vulkanFeatures.fma.shaderFmaFloat32 != 0, "fma-instruction (-spv-khr-fma)"};
  case newer::CapabilityCooperativeMatrix: return {has.cooperativeMatrices, "cooperative-matrices"};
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

bool needsSubgroups(std::span<const uint32_t> module) {
  // Capabilities come right after the header.
  constexpr size_t headerWords = 5;
  constexpr uint32_t declaration = 2 << spv::WordCountShift | spv::OpCapability;
  for (size_t next = headerWords; next + 1 < module.size() && module[next] == declaration;
       next += 2)
    if ((module[next + 1] >= spv::CapabilityGroupNonUniform &&
         module[next + 1] <= spv::CapabilityGroupNonUniformQuad) ||
        module[next + 1] == newer::CapabilityCooperativeMatrix)
      return true;
  return false;
}

Status checkRequirements(std::span<const uint32_t> module, const Adapter &adapter) {
  Result<spirv::Instructions> instructions = spirv::parse(module);
  if (!instructions)
    return Failure{Fault::InvalidModule, instructions.error().message};
  std::set<std::string> missing;
  bool hasMatrices = false;
  for (const spirv::Instruction &instruction : *instructions) {
    hasMatrices |= instruction.opcode == newer::OpTypeCooperativeMatrix;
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
    return hasMatrices ? checkMatrices(module, adapter) : Status();
  return Failure{Fault::Unsupported, "the module needs " + join(missing, ", ") + ", which " +
                                         adapter.name +
                                         " lacks; compile it with --device or --features"};
}

} // namespace clast::runtime
