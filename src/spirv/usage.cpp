#include "spirv/usage.h"

#include "spirv/rewriting.h"

#include <algorithm>
#include <map>

namespace clast::spirv {

std::set<std::pair<uint32_t, uint32_t>> loadedBindings(std::span<const Instruction> module) {
  std::map<Id, std::pair<uint32_t, uint32_t>> variables;
  std::set<std::pair<uint32_t, uint32_t>> loaded;
  for (const Instruction &instruction : module) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    if (instruction.opcode == spv::OpDecorate && operand(1) == spv::DecorationDescriptorSet)
      variables[operand(0)].first = operand(2);
    else if (instruction.opcode == spv::OpDecorate && operand(1) == spv::DecorationBinding)
      variables[operand(0)].second = operand(2);
    else if (instruction.opcode == spv::OpLoad && variables.contains(operand(2)))
      loaded.insert(variables[operand(2)]);
  }
  return loaded;
}

bool observesSubgroups(std::span<const Instruction> module, std::optional<uint32_t> sizeId) {
  auto isOfSubgroups = [](uint32_t builtIn) {
    return (builtIn >= spv::BuiltInSubgroupSize &&
            builtIn <= spv::BuiltInSubgroupLocalInvocationId) ||
           (builtIn >= spv::BuiltInSubgroupEqMask && builtIn <= spv::BuiltInSubgroupLtMask);
  };
  std::set<Id> facts;
  bool inFunctions = false;
  for (const Instruction &instruction : module) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    // A literal may pass for an ID, which errs on the safe side.
    const bool usesFact = std::ranges::any_of(instruction.operands,
                                              [&](uint32_t word) { return facts.contains(word); });
    const spv::Op opcode = instruction.opcode;
    inFunctions |= opcode == spv::OpFunction;
    if (opcode == spv::OpDecorate &&
        ((operand(1) == spv::DecorationBuiltIn && isOfSubgroups(operand(2))) ||
         (operand(1) == spv::DecorationSpecId && operand(2) == sizeId)))
      facts.insert(operand(0));
    else if (opcode == spv::OpSpecConstantOp && usesFact)
      facts.insert(operand(1));
    else if ((inFunctions && usesFact) ||
             (opcode >= spv::OpGroupNonUniformElect && opcode <= spv::OpGroupNonUniformQuadSwap))
      return true;
  }
  return false;
}

} // namespace clast::spirv
