#include "compiler/lower/vulkan/workarounds/long_multiples.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned deepest = 4;
constexpr uint64_t signBit = uint64_t{1} << 31;

/// `base` times `factor`, apart from constant terms and masks, which a driver may move out.
struct Multiple {
  const Value *base = nullptr;
  uint64_t factor = 1;
};

std::optional<uint64_t> constantIn(const Value *value, unsigned lane) {
  if (const auto *lanes = dyn_cast<Constant>(value); lanes && value->getType()->isVectorTy())
    value = lanes->getAggregateElement(lane);
  const auto *number = dyn_cast_if_present<ConstantInt>(value);
  return number ? std::optional(number->getZExtValue()) : std::nullopt;
}

/// The operand that scales the other one.
unsigned scalingSide(const BinaryOperator &operation) {
  return operation.isCommutative() && isa<Constant>(operation.getOperand(0)) ? 0 : 1;
}

Multiple asMultiple(const Value *value, unsigned lane, unsigned depth) {
  const auto *operation = dyn_cast<BinaryOperator>(value);
  if (!operation || depth == deepest)
    return {value};
  const unsigned side = scalingSide(*operation);
  const auto [base, factor] = asMultiple(operation->getOperand(1 - side), lane, depth + 1);
  const unsigned opcode = operation->getOpcode();
  const bool isSum = opcode == Instruction::Add || opcode == Instruction::Sub;
  const std::optional<uint64_t> constant = constantIn(operation->getOperand(side), lane);
  if (!constant) {
    Multiple term = isSum ? asMultiple(operation->getOperand(side), lane, depth + 1) : Multiple();
    if (term.base != base)
      return {value};
    return {base, opcode == Instruction::Add ? factor + term.factor : factor - term.factor};
  }
  if (isSum || operation->isBitwiseLogicOp())
    return {base, factor};
  if (opcode == Instruction::Mul)
    return {base, factor * *constant};
  if (opcode == Instruction::Shl)
    return {base, factor << (*constant % 64)};
  if (operation->isShift() && std::cmp_less(*constant, countr_zero(factor)))
    return {base, static_cast<uint64_t>(static_cast<int64_t>(factor) >> *constant)};
  return {value};
}

} // namespace

bool scalesBySignBit(const Use &operand) {
  const auto *operation = dyn_cast<BinaryOperator>(operand.getUser());
  if (!operation || !operation->getType()->isIntOrIntVectorTy(64) ||
      operand.getOperandNo() != scalingSide(*operation))
    return false;
  // The driver may unroll a loop over the distance.
  if (operation->getOpcode() == Instruction::Shl && !isa<Constant>(operand))
    return isa<SExtInst>(operation->getOperand(0));
  const auto *vector = dyn_cast<FixedVectorType>(operation->getType());
  return any_of(seq(vector ? vector->getNumElements() : 1), [&](unsigned lane) {
    const uint64_t factor = asMultiple(operation, lane, 0).factor;
    return factor == signBit || factor == -signBit;
  });
}

} // namespace clast::vulkan
