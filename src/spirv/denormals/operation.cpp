#include "spirv/denormals/operation.h"

#include "spirv/fma.h"
#include "spirv/rewriting.h"

namespace clast::spirv::denormals {
namespace {

/// What an instruction is, and where its floating-point operands stand after its type and result.
struct Shape {
  Kind kind = Kind::Other;
  size_t first = 0, count = 0;
};

Shape extendedShape(uint32_t number) {
  switch (number) {
  case GLSLstd450Fma: return {Kind::MultiplyAdd, 2, 3};
  case GLSLstd450NMin:
  case GLSLstd450NMax: return {Kind::Choice, 2, 2};
  case GLSLstd450NClamp: return {Kind::Choice, 2, 3};
  case GLSLstd450FAbs: return {Kind::SignChange, 2, 1};
  case GLSLstd450Floor:
  case GLSLstd450Ceil: return {Kind::Rounding, 2, 1};
  case GLSLstd450Sqrt: return {Kind::Root, 2, 1};
  case GLSLstd450InverseSqrt: return {Kind::InverseRoot, 2, 1};
  default: return {};
  }
}

Shape shapeOf(const Instruction &instruction, Id glsl) {
  const spv::Op opcode = instruction.opcode;
  if (opcode == spv::OpExtInst && operandOf(instruction, 2) == glsl)
    return extendedShape(operandOf(instruction, 3));
  if (opcode >= spv::OpFOrdEqual && opcode <= spv::OpFUnordGreaterThanEqual)
    return {Kind::Comparison, 0, 2};
  if (opcode == opFma)
    return {Kind::MultiplyAdd, 0, 3};
  switch (opcode) {
  case spv::OpFAdd:
  case spv::OpFSub: return {Kind::Sum, 0, 2};
  case spv::OpFNegate: return {Kind::SignChange, 0, 1};
  case spv::OpFMul: return {Kind::Product, 0, 2};
  case spv::OpFDiv: return {Kind::Quotient, 0, 2};
  case spv::OpGroupNonUniformFAdd:
  case spv::OpGroupNonUniformFMin:
  case spv::OpGroupNonUniformFMax: return {Kind::GroupSumOrChoice, 2, 1};
  case spv::OpGroupNonUniformFMul: return {Kind::GroupProduct, 2, 1};
  default: return {};
  }
}

} // namespace

Use classify(const Instruction &instruction, Id glsl) {
  const auto [kind, first, count] = shapeOf(instruction, glsl);
  if (kind == Kind::Other || instruction.operands.size() < 2 + first + count)
    return {};
  const auto operands = instruction.operands.subspan(2);
  const auto before = operands.first(first);
  const auto after = operands.subspan(first + count);
  return {{kind, instruction.opcode, {before.begin(), before.end()}, {after.begin(), after.end()}},
          operands.subspan(first, count)};
}

} // namespace clast::spirv::denormals
