#include "spirv/spec_constants.h"

namespace clast::spirv {

std::map<uint32_t, uint32_t> specConstantSizes(std::span<const Instruction> instructions) {
  std::map<Id, uint32_t> specIds;
  std::map<Id, uint32_t> typeSizes;
  std::map<uint32_t, uint32_t> found;
  for (const auto &[opcode, operands] : instructions) {
    if (opcode == spv::OpDecorate && operands.size() == 3 && operands[1] == spv::DecorationSpecId)
      specIds[operands[0]] = operands[2];
    else if (opcode >= spv::OpTypeBool && opcode <= spv::OpTypeFloat && !operands.empty())
      typeSizes[operands[0]] = operands.size() > 1 ? operands[1] / 8 : 1;
    else if (opcode >= spv::OpSpecConstantTrue && opcode <= spv::OpSpecConstant &&
             operands.size() >= 2 && specIds.contains(operands[1]) &&
             typeSizes.contains(operands[0]))
      found[specIds[operands[1]]] = typeSizes[operands[0]];
  }
  return found;
}

} // namespace clast::spirv
