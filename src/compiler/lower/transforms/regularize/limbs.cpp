#include "compiler/lower/transforms/regularize/limbs.h"

#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::transforms {
namespace {

bool isZero(const Value *value) {
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant && constant->isZero();
}

} // namespace

Value *LimbArithmetic::apply(Instruction::BinaryOps opcode, Value *left, Value *right) {
  if (Instruction::isCommutative(opcode) && isa<Constant>(left))
    std::swap(left, right);
  if (right == ConstantExpr::getBinOpIdentity(opcode, left->getType(), true) ||
      (Instruction::isShift(opcode) && isZero(left)))
    return left;
  if (right == ConstantExpr::getBinOpAbsorber(opcode, left->getType()))
    return right;
  return builder.CreateBinOp(opcode, left, right);
}

LimbArithmetic::TwoLimbs LimbArithmetic::carrying(Instruction::BinaryOps opcode, Value *left,
                                                  Value *right) {
  bool adds = opcode == Instruction::Add;
  Value *result = apply(opcode, left, right);
  if (isZero(right) || (adds && isZero(left)))
    return {result, builder.getInt32(0)};
  Value *carry = adds ? builder.CreateICmpULT(result, left) : builder.CreateICmpULT(left, right);
  return {result, builder.CreateZExt(carry, builder.getInt32Ty())};
}

Values LimbArithmetic::carryChain(Instruction::BinaryOps opcode, const Values &left,
                                  const Values &right) {
  Values result;
  Value *carry = builder.getInt32(0);
  for (auto [leftLimb, rightLimb] : zip(left, right)) {
    TwoLimbs first = carrying(opcode, leftLimb, rightLimb);
    TwoLimbs second = carrying(opcode, first.low, carry);
    result.push_back(second.low);
    carry = apply(Instruction::Or, first.high, second.high);
  }
  return result;
}

Values LimbArithmetic::add(const Values &left, const Values &right) {
  return carryChain(Instruction::Add, left, right);
}

Values LimbArithmetic::subtract(const Values &left, const Values &right) {
  return carryChain(Instruction::Sub, left, right);
}

LimbArithmetic::TwoLimbs LimbArithmetic::multiplyWide(Value *left, Value *right) {
  Type *limb = builder.getInt32Ty();
  if (isZero(left) || isZero(right))
    return {builder.getInt32(0), builder.getInt32(0)};
  // A product of its own, so that the wide one is dropped where only this half is used.
  Value *low = apply(Instruction::Mul, left, right);
  if (!legality.hasInteger(64)) {
    Value *pair =
        ir::emitSpirvOp(builder, spv::OpUMulExtended, StructType::get(limb, limb), {left, right});
    return {low, builder.CreateExtractValue(pair, 1)};
  }
  Value *wideLeft = builder.CreateZExt(left, builder.getInt64Ty());
  Value *product = builder.CreateMul(wideLeft, builder.CreateZExt(right, builder.getInt64Ty()));
  return {low, builder.CreateTrunc(builder.CreateLShr(product, limbBits), limb)};
}

Values LimbArithmetic::multiply(const Values &left, const Values &right) {
  Values result(left.size(), builder.getInt32(0));
  for (size_t row = 0; row < left.size(); ++row) {
    Value *carry = builder.getInt32(0);
    for (size_t column = row; column < left.size(); ++column) {
      TwoLimbs product = multiplyWide(left[row], right[column - row]);
      TwoLimbs first = carrying(Instruction::Add, product.low, carry);
      TwoLimbs second = carrying(Instruction::Add, first.low, result[column]);
      result[column] = second.low;
      carry =
          apply(Instruction::Add, apply(Instruction::Add, product.high, first.high), second.high);
    }
  }
  return result;
}

Values LimbArithmetic::bitwise(Instruction::BinaryOps opcode, const Values &left,
                               const Values &right) {
  Values result;
  for (auto [leftLimb, rightLimb] : zip(left, right))
    result.push_back(apply(opcode, leftLimb, rightLimb));
  return result;
}

Value *LimbArithmetic::signLimb(const Values &limbs) {
  return builder.CreateAShr(limbs.back(), limbBits - 1);
}

/// Moves limbs towards the front, in one step for each bit of `count`.
Values LimbArithmetic::moveLimbs(Values limbs, Value *count, Value *fill) {
  for (size_t step = 1; step < limbs.size(); step *= 2) {
    Value *moves = builder.CreateIsNotNull(builder.CreateAnd(count, step));
    if (isZero(moves))
      continue;
    for (size_t index = 0; index < limbs.size(); ++index) {
      Value *moved = index + step < limbs.size() ? limbs[index + step] : fill;
      limbs[index] = isa<Constant>(moves) || moved == limbs[index]
                         ? moved
                         : builder.CreateSelect(moves, moved, limbs[index]);
    }
  }
  return limbs;
}

Values LimbArithmetic::shift(Instruction::BinaryOps opcode, Values limbs, Value *amount) {
  if (limbs.size() == 1)
    return {apply(opcode, limbs[0], amount)};
  // A left shift is a right shift seen in a mirror.
  bool left = opcode == Instruction::Shl;
  Instruction::BinaryOps onwards = left ? Instruction::Shl : Instruction::LShr;
  Instruction::BinaryOps back = left ? Instruction::LShr : Instruction::Shl;
  Value *fill = opcode == Instruction::AShr ? signLimb(limbs) : builder.getInt32(0);
  if (left)
    std::ranges::reverse(limbs);

  limbs = moveLimbs(std::move(limbs), builder.CreateLShr(amount, Log2_32(limbBits)), fill);
  Value *bits = builder.CreateAnd(amount, limbBits - 1);
  if (!isZero(bits)) {
    // Unless the amount is known, the neighbour moves in two steps, neither of the whole width.
    unsigned firstStep = isa<Constant>(bits) ? 0 : 1;
    Value *secondStep = builder.CreateSub(builder.getInt32(limbBits - firstStep), bits);
    for (size_t index = 0; index + 1 < limbs.size(); ++index) {
      Value *entering =
          apply(back, apply(back, limbs[index + 1], builder.getInt32(firstStep)), secondStep);
      limbs[index] = apply(Instruction::Or, apply(onwards, limbs[index], bits), entering);
    }
    limbs.back() = apply(opcode, limbs.back(), bits);
  }
  if (left)
    std::ranges::reverse(limbs);
  return limbs;
}

Value *LimbArithmetic::compare(CmpInst::Predicate predicate, const Values &left,
                               const Values &right) {
  Value *result = nullptr;
  for (auto [index, leftLimb, rightLimb] : enumerate(left, right)) {
    bool isTop = index + 1 == left.size();
    Value *here = builder.CreateICmp(isTop ? predicate : ICmpInst::getUnsignedPredicate(predicate),
                                     leftLimb, rightLimb);
    if (!result)
      result = here;
    else if (ICmpInst::isEquality(predicate))
      result =
          apply(predicate == CmpInst::ICMP_EQ ? Instruction::And : Instruction::Or, result, here);
    else if (leftLimb != rightLimb)
      result = builder.CreateSelect(builder.CreateICmpEQ(leftLimb, rightLimb), result, here);
  }
  return result;
}

} // namespace clast::transforms
