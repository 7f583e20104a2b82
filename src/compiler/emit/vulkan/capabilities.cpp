#include "clast/options.h"
#include "compiler/emit/vulkan/vulkan_writer.h"

using namespace llvm;

namespace clast::writer {
namespace {

struct OpcodeRange {
  spv::Op first;
  spv::Op last;
  spv::Capability capability;
};

constexpr std::array<OpcodeRange, 11> requirements = {{
    {spv::OpImageQuerySizeLod, spv::OpImageQuerySamples, spv::CapabilityImageQuery},
    {spv::OpImageRead, spv::OpImageRead, spv::CapabilityStorageImageReadWithoutFormat},
    {spv::OpImageWrite, spv::OpImageWrite, spv::CapabilityStorageImageWriteWithoutFormat},
    {spv::OpGroupNonUniformElect, spv::OpGroupNonUniformElect, spv::CapabilityGroupNonUniform},
    {spv::OpGroupNonUniformAll, spv::OpGroupNonUniformAllEqual, spv::CapabilityGroupNonUniformVote},
    {spv::OpGroupNonUniformBroadcast, spv::OpGroupNonUniformBallotFindMSB,
     spv::CapabilityGroupNonUniformBallot},
    {spv::OpGroupNonUniformShuffle, spv::OpGroupNonUniformShuffleXor,
     spv::CapabilityGroupNonUniformShuffle},
    {spv::OpGroupNonUniformShuffleUp, spv::OpGroupNonUniformShuffleDown,
     spv::CapabilityGroupNonUniformShuffleRelative},
    {spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformLogicalXor,
     spv::CapabilityGroupNonUniformArithmetic},
    {spv::OpGroupNonUniformQuadBroadcast, spv::OpGroupNonUniformQuadSwap,
     spv::CapabilityGroupNonUniformQuad},
    {spv::OpSDot, spv::OpSUDotAccSat, spv::CapabilityDotProduct},
}};

} // namespace

void VulkanWriter::requireCapabilitiesOf(spv::Op opcode, const CallInst &call) {
  const auto *range = find_if(requirements, [&](const OpcodeRange &candidate) {
    return candidate.first <= opcode && opcode <= candidate.last;
  });
  if (range == requirements.end())
    return;
  builder.requireCapability(range->capability);
  if (range->capability == spv::CapabilityGroupNonUniformArithmetic &&
      ir::constantArgument(call, 1) == spv::GroupOperationClusteredReduce)
    builder.requireCapability(spv::CapabilityGroupNonUniformClustered);
  if (range->capability == spv::CapabilityDotProduct) {
    requireUnlessCore("SPV_KHR_integer_dot_product", spirvVersion(1, 6));
    builder.requireCapability(call.getArgOperand(0)->getType()->isVectorTy()
                                  ? spv::CapabilityDotProductInput4x8Bit
                                  : spv::CapabilityDotProductInput4x8BitPacked);
  }
}

} // namespace clast::writer
