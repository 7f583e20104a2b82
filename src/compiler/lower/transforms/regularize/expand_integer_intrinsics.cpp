#include "compiler/lower/transforms/regularize/expansions.h"

using namespace llvm;

namespace clast::transforms {
namespace {

struct Checked {
  Value *wrapped;
  Value *overflowed;
};

Checked checkedMultiply(IRBuilderBase &builder, bool isSigned, Value *left, Value *right) {
  Type *wide = integersLike(left, std::max(32U, bit_ceil(2 * widthOf(left))));
  Value *wideLeft = builder.CreateIntCast(left, wide, isSigned);
  Value *product = builder.CreateMul(wideLeft, builder.CreateIntCast(right, wide, isSigned));
  Value *wrapped = builder.CreateTrunc(product, left->getType());
  return {wrapped, builder.CreateICmpNE(product, builder.CreateIntCast(wrapped, wide, isSigned))};
}

Checked checkedOperation(IRBuilderBase &builder, BinaryOpIntrinsic &call) {
  Value *left = call.getLHS();
  Value *right = call.getRHS();
  if (call.getBinaryOp() == Instruction::Mul)
    return checkedMultiply(builder, call.isSigned(), left, right);
  bool adds = call.getBinaryOp() == Instruction::Add;
  Value *wrapped = builder.CreateBinOp(call.getBinaryOp(), left, right);
  if (!call.isSigned())
    return {wrapped,
            adds ? builder.CreateICmpULT(wrapped, left) : builder.CreateICmpULT(left, right)};
  // The result must lie on the side of `left` that the sign of `right` gives.
  Value *moved = adds ? builder.CreateICmpSLT(wrapped, left) : builder.CreateICmpSGT(wrapped, left);
  return {wrapped, builder.CreateXor(moved, builder.CreateIsNeg(right))};
}

/// The signed number furthest from zero that has the sign of `value`.
Value *signedLimit(IRBuilderBase &builder, Value *value) {
  unsigned bits = widthOf(value);
  return builder.CreateSelect(builder.CreateIsNeg(value),
                              ConstantInt::get(value->getType(), APInt::getSignedMinValue(bits)),
                              ConstantInt::get(value->getType(), APInt::getSignedMaxValue(bits)));
}

Value *expandSaturating(IRBuilderBase &builder, SaturatingInst &call) {
  auto [wrapped, overflowed] = checkedOperation(builder, call);
  Value *limit = Constant::getNullValue(call.getType());
  if (call.isSigned())
    limit = signedLimit(builder, call.getLHS());
  else if (call.getBinaryOp() == Instruction::Add)
    limit = Constant::getAllOnesValue(call.getType());
  return builder.CreateSelect(overflowed, limit, wrapped);
}

Value *expandSaturatingShift(IRBuilderBase &builder, bool isSigned, Value *value, Value *amount) {
  Value *shifted = builder.CreateShl(value, amount);
  Value *restored =
      builder.CreateBinOp(isSigned ? Instruction::AShr : Instruction::LShr, shifted, amount);
  Value *limit =
      isSigned ? signedLimit(builder, value) : Constant::getAllOnesValue(value->getType());
  return builder.CreateSelect(builder.CreateICmpEQ(restored, value), shifted, limit);
}

Value *expandThreeWay(IRBuilderBase &builder, CmpIntrinsic &call) {
  Value *above = builder.CreateICmp(call.getGTPredicate(), call.getLHS(), call.getRHS());
  Value *below = builder.CreateICmp(call.getLTPredicate(), call.getLHS(), call.getRHS());
  return builder.CreateSelect(below, Constant::getAllOnesValue(call.getType()),
                              builder.CreateZExt(above, call.getType()));
}

} // namespace

Value *expandIntegerIntrinsic(Expansion expansion, IntrinsicInst &call) {
  auto [builder, legality] = expansion;
  Value *first = call.getArgOperand(0);
  bool native = legality.hasArithmetic(first->getType());
  if (auto *checked = dyn_cast<WithOverflowInst>(&call)) {
    auto [wrapped, overflowed] = checkedOperation(builder, *checked);
    Value *pair = builder.CreateInsertValue(PoisonValue::get(call.getType()), wrapped, 0);
    return builder.CreateInsertValue(pair, overflowed, 1);
  }
  if (auto *saturating = dyn_cast<SaturatingInst>(&call))
    return native && legality.profile.hasOpenclStd ? nullptr
                                                   : expandSaturating(builder, *saturating);
  if (auto *compare = dyn_cast<CmpIntrinsic>(&call))
    return expandThreeWay(builder, *compare);
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call); extreme && !native)
    return builder.CreateSelect(
        builder.CreateICmp(extreme->getPredicate(), first, extreme->getRHS()), first,
        extreme->getRHS());

  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::abs:
    return native ? nullptr : negateIf(builder, builder.CreateIsNeg(first), first);
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return expandSaturatingShift(builder, id == Intrinsic::sshl_sat, first, call.getArgOperand(1));
  default: return nullptr;
  }
}

} // namespace clast::transforms
