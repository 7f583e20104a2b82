// GLSL's memory model says of a variable that it is coherent, and Vulkan's of each access.

#include "clast/options.h"
#include "compiler/emit/vulkan/vulkan_writer.h"

using namespace llvm;

namespace clast::writer {

void VulkanWriter::writeMemoryModel(spv::AddressingModel addressing) {
  if (hasVulkanModel) {
    builder.requireCapability(spv::CapabilityVulkanMemoryModel);
    requireUnlessCore("SPV_KHR_vulkan_memory_model", spirvVersion(1, 5));
    if (version < spirvVersion(1, 3))
      report("Vulkan's memory model needs SPIR-V 1.3: use -spv-version=1.3 or --target=vulkan1.1");
  }
  builder.add(Section::MemoryModel, spv::OpMemoryModel,
              {addressing, hasVulkanModel ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
}

/// In Vulkan's model the scope of a device is optional, and a kernel runs in one queue family.
Id VulkanWriter::memoryScope(uint32_t scope) {
  return builder.uintConstant(hasVulkanModel && scope == spv::ScopeDevice ? spv::ScopeQueueFamily
                                                                          : scope);
}

IdList VulkanWriter::memoryOperands(const Pointer &pointer, bool writes, bool isVolatile,
                                    Align alignment) {
  IdList operands = {isVolatile || (hasVulkanModel && pointer.isVolatile)
                         ? spv::MemoryAccessVolatileMask
                         : spv::MemoryAccessMaskNone};
  if (pointer.storage == spv::StorageClassPhysicalStorageBuffer) {
    operands[0] |= spv::MemoryAccessAlignedMask;
    operands.push_back(Lo_32(alignment.value()));
  }
  const bool isLocal = pointer.storage == spv::StorageClassWorkgroup;
  if (hasVulkanModel && (isLocal || pointer.isCoherent)) {
    operands[0] |=
        spv::MemoryAccessNonPrivatePointerMask | (writes ? spv::MemoryAccessMakePointerAvailableMask
                                                         : spv::MemoryAccessMakePointerVisibleMask);
    operands.push_back(
        memoryScope(isLocal || pointer.staysInGroup ? spv::ScopeWorkgroup : spv::ScopeDevice));
  }
  return operands[0] != 0 ? operands : IdList();
}

void VulkanWriter::adaptToMemoryModel(const CallInst &call, spv::Op opcode, IdList &operands) {
  if (!hasVulkanModel)
    return;
  if (opcode == spv::OpControlBarrier || opcode == spv::OpMemoryBarrier) {
    const unsigned scope = operands.size() - 2;
    operands[scope] = memoryScope(ir::constantArgument(call, scope));
  } else if (opcode == spv::OpImageRead || opcode == spv::OpImageWrite) {
    const auto *variable =
        dyn_cast_or_null<GlobalVariable>(baseOf(getLoadStorePointerOperand(call.getArgOperand(0))));
    if (variable && !ir::variableInfo(*variable).value_or(ir::VariableInfo()).coherent)
      return;
    const bool writes = opcode == spv::OpImageWrite;
    const size_t mask = writes ? 3 : 2;
    operands.resize(std::max(operands.size(), mask + 1));
    operands[mask] |=
        spv::ImageOperandsNonPrivateTexelMask | (writes ? spv::ImageOperandsMakeTexelAvailableMask
                                                        : spv::ImageOperandsMakeTexelVisibleMask);
    operands.push_back(memoryScope(spv::ScopeDevice));
  }
}

} // namespace clast::writer
