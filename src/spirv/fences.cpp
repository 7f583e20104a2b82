#include "spirv/fences.h"

#include "spirv/rewriting.h"

namespace clast::spirv {
namespace {

/// The positions of an atomic's memory semantics among its operands.
std::vector<size_t> semanticsOperands(spv::Op opcode) {
  if (opcode == spv::OpAtomicStore)
    return {2};
  if (opcode == spv::OpAtomicCompareExchange)
    return {4, 5};
  if ((opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) || opcode == spv::OpAtomicFAddEXT)
    return {4};
  return {};
}

} // namespace

Result<Words> dropFences(std::span<const uint32_t> module) {
  Result<Instructions> instructions = parse(module);
  if (!instructions)
    return instructions.error();
  Words words = headerOf(module);
  Id relaxed = 0;
  for (const Instruction &instruction : *instructions) {
    if (instruction.opcode == spv::OpMemoryBarrier)
      continue;
    const size_t firstOperand = words.size() + 1;
    append(words, instruction);
    for (size_t index : semanticsOperands(instruction.opcode))
      if (index < instruction.operands.size())
        words[firstOperand + index] = relaxed;
    // A module with an atomic has this type, for the atomic's scope.
    if (instruction.opcode == spv::OpTypeInt && operandOf(instruction, 1) == 32 && relaxed == 0) {
      relaxed = words[idBoundIndex]++;
      append(words, {spv::OpConstant,
                     {{operandOf(instruction, 0), relaxed, spv::MemorySemanticsMaskNone}}});
    }
  }
  return words;
}

} // namespace clast::spirv
