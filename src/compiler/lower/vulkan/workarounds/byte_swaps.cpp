#include "compiler/lower/vulkan/workarounds/byte_swaps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

constexpr unsigned deepest = 8;

/// A bit of a value, or a zero if there is no value.
struct Bit {
  const Value *value = nullptr;
  int position = 0;
};

int widthOf(const Value *value) {
  return static_cast<int>(value->getType()->getScalarSizeInBits());
}

bool joinsParts(const Instruction &instruction) {
  return is_contained({Instruction::Or, Instruction::Xor, Instruction::Add},
                      instruction.getOpcode());
}

/// How far to the left an operation with a constant moves its operand's bits. It is not exact
/// for negative quotients, but it does no harm to see a swap where there is none.
std::optional<int> distanceOf(const Instruction &operation, const APInt &constant) {
  int exponent = constant.exactLogBase2();
  int amount = static_cast<int>(constant.getLimitedValue(constant.getBitWidth()));
  switch (operation.getOpcode()) {
  case Instruction::Shl: return amount;
  case Instruction::LShr:
  case Instruction::AShr: return -amount;
  case Instruction::Mul: return exponent < 0 ? std::nullopt : std::optional(exponent);
  case Instruction::UDiv:
  case Instruction::SDiv: return exponent < 0 ? std::nullopt : std::optional(-exponent);
  default: return std::nullopt;
  }
}

Bit sourceOf(Bit bit, unsigned depth) {
  if (bit.position < 0 || bit.position >= widthOf(bit.value))
    return {};
  const auto *operation = dyn_cast<Instruction>(bit.value);
  if (!isa_and_present<BinaryOperator, TruncInst, ZExtInst, SExtInst>(operation) ||
      depth == deepest)
    return bit;
  auto from = [&](unsigned operand, int distance = 0) {
    return sourceOf({operation->getOperand(operand), bit.position - distance}, depth + 1);
  };
  // Bits past the top are copies of the sign.
  if (isa<SExtInst>(operation))
    bit.position = std::min(bit.position, widthOf(operation->getOperand(0)) - 1);
  if (operation->isCast())
    return from(0);
  if (const APInt *constant = nullptr; match(operation->getOperand(1), m_APInt(constant))) {
    if (operation->getOpcode() == Instruction::And)
      return (*constant)[bit.position] ? from(0) : Bit();
    if (operation->getOpcode() == Instruction::URem && constant->isPowerOf2())
      return bit.position < constant->exactLogBase2() ? from(0) : Bit();
    std::optional<int> distance = distanceOf(*operation, *constant);
    if (operation->getOpcode() == Instruction::AShr)
      distance = std::max(*distance, bit.position + 1 - widthOf(operation));
    return distance ? from(0, *distance) : bit;
  }
  if (depth != 0 || !joinsParts(*operation))
    return bit;
  Bit left = from(0);
  Bit right = from(1);
  return !left.value ? right : !right.value ? left : bit;
}

/// The distance may turn out to be 8 for one lane, or for one round of a loop.
bool rotatesHalfWord(const Instruction &join) {
  Value *lowered = nullptr;
  const APInt *distance = nullptr;
  auto variable = m_Unless(m_APInt(distance));
  return match(&join, m_c_BinOp(m_Shl(m_Value(), m_Value()), m_Shr(m_Value(lowered), variable))) &&
         (widthOf(lowered) == 16 ||
          computeKnownBits(lowered, join.getDataLayout()).countMaxActiveBits() == 16);
}

} // namespace

bool swapsTwoBytes(const Value &value) {
  if (!isa<Instruction>(value) || !joinsParts(cast<Instruction>(value)))
    return false;
  if (rotatesHalfWord(cast<Instruction>(value)))
    return true;
  Bit high = sourceOf({&value, 8}, 0);
  if (!high.value || high.value == &value)
    return false;
  Bit low = sourceOf({&value, 0}, 0);
  // A driver may find that two values are one, as in each arm of a choice.
  return low.value && low.position == std::min(high.position + 8, widthOf(high.value) - 1);
}

} // namespace clast::vulkan
