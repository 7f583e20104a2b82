#include "compiler/lower/transforms/regularize/expansions.h"

using namespace llvm;

namespace clast::transforms {
namespace {

const fltSemantics &semanticsOf(const Value *value) {
  return value->getType()->getScalarType()->getFltSemantics();
}

Value *bitsOf(IRBuilderBase &builder, Value *value) {
  return builder.CreateBitCast(value, integersLike(value, widthOf(value)));
}

/// Works on the bits, which no driver flushes or assumes to be finite.
Value *expandClassTest(IRBuilderBase &builder, Value *value, FPClassTest classes) {
  const fltSemantics &semantics = semanticsOf(value);
  unsigned width = widthOf(value);
  APInt zero(width, 0);
  APInt sign = APInt::getSignMask(width);
  APInt normal = APFloat::getSmallestNormalized(semantics).bitcastToAPInt();
  APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  APInt quiet = infinity | normal.lshr(1);
  // The classes of one sign, with the lowest magnitude of each.
  const std::array<std::pair<FPClassTest, APInt>, 6> ranges = {{{fcZero, zero},
                                                                {fcSubnormal, zero + 1},
                                                                {fcNormal, normal},
                                                                {fcInf, infinity},
                                                                {fcSNan, infinity + 1},
                                                                {fcQNan, quiet}}};
  Value *bits = bitsOf(builder, value);
  Value *result = ConstantInt::getFalse(integersLike(value, 1));
  auto addRanges = [&](Value *tested, FPClassTest wanted, const APInt &offset) {
    for (size_t first = 0; first < ranges.size(); ++first) {
      size_t end = first;
      while (end < ranges.size() && (wanted & ranges[end].first))
        ++end;
      if (end == first)
        continue;
      APInt size = (end == ranges.size() ? sign : ranges[end].second) - ranges[first].second;
      Value *distance = builder.CreateSub(
          tested, ConstantInt::get(bits->getType(), ranges[first].second + offset));
      result = builder.CreateOr(
          builder.CreateICmpULT(distance, ConstantInt::get(bits->getType(), size)), result);
      first = end;
    }
  };
  if (classes == fneg(classes)) {
    addRanges(builder.CreateAnd(bits, ~sign), classes, zero);
  } else {
    addRanges(bits, classes & (fcPositive | fcNan), zero);
    addRanges(bits, classes & (fcNegative | fcNan), sign);
  }
  return result;
}

Value *expandSaturatingConversion(IRBuilderBase &builder, bool isSigned, Value *value, Type *type) {
  unsigned bits = type->getScalarSizeInBits();
  // A bound beyond the floating-point range becomes infinity, which is still right.
  APFloat bound = scalbn(APFloat::getOne(semanticsOf(value)), static_cast<int>(bits) - isSigned,
                         APFloat::rmNearestTiesToEven);
  APInt max = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  Value *result = isSigned ? builder.CreateFPToSI(value, type) : builder.CreateFPToUI(value, type);
  auto replaceIf = [&](CmpInst::Predicate predicate, const APFloat &limit, const APInt &number) {
    Value *holds = builder.CreateFCmp(predicate, value, ConstantFP::get(value->getType(), limit));
    result = builder.CreateSelect(holds, ConstantInt::get(type, number), result);
  };
  APFloat zero = APFloat::getZero(semanticsOf(value));
  replaceIf(CmpInst::FCMP_OGE, bound, max);
  if (isSigned)
    replaceIf(CmpInst::FCMP_OLE, neg(bound), ~max);
  replaceIf(isSigned ? CmpInst::FCMP_UNO : CmpInst::FCMP_ULE, zero, APInt(bits, 0));
  return result;
}

Value *expandCopySign(IRBuilderBase &builder, Value *magnitude, Value *sign) {
  APInt mask = APInt::getSignMask(widthOf(sign));
  Value *low = builder.CreateAnd(bitsOf(builder, magnitude), ~mask);
  Value *bits = builder.CreateOr(low, builder.CreateAnd(bitsOf(builder, sign), mask));
  return builder.CreateBitCast(bits, magnitude->getType());
}

Value *expandExtreme(IRBuilderBase &builder, IntrinsicInst &call) {
  Intrinsic::ID id = call.getIntrinsicID();
  bool isMax = id == Intrinsic::maxnum || id == Intrinsic::maximum || id == Intrinsic::maximumnum;
  bool keepsNaN = id == Intrinsic::minimum || id == Intrinsic::maximum;
  Value *left = call.getArgOperand(0);
  Value *right = call.getArgOperand(1);
  Value *takeLeft = builder.CreateFCmp(isMax ? CmpInst::FCMP_OGT : CmpInst::FCMP_OLT, left, right);
  if (id != Intrinsic::minnum && id != Intrinsic::maxnum && !call.hasNoSignedZeros()) {
    Value *bits = bitsOf(builder, left);
    Value *signWins = isMax ? builder.CreateIsNotNeg(bits) : builder.CreateIsNeg(bits);
    takeLeft = builder.CreateSelect(builder.CreateFCmpOEQ(left, right), signWins, takeLeft);
  }
  if (!call.hasNoNaNs()) {
    Value *tested = keepsNaN ? left : right;
    takeLeft = builder.CreateOr(takeLeft, builder.CreateFCmpUNO(tested, tested));
  }
  return builder.CreateSelect(takeLeft, left, right);
}

/// These forms of trunc and roundeven cost a GPU no more than its own.
Value *expandDoubleRounding(IRBuilderBase &builder, Intrinsic::ID id, Value *value) {
  Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, value);
  if (id == Intrinsic::trunc)
    return expandCopySign(builder, builder.CreateUnaryIntrinsic(Intrinsic::floor, size), value);
  Value *shift = ConstantFP::get(value->getType(), 0x1p52);
  Value *rounded = builder.CreateFSub(builder.CreateFAdd(size, shift), shift);
  return builder.CreateSelect(builder.CreateFCmpOLT(size, shift),
                              expandCopySign(builder, rounded, value), value);
}

Value *expandRound(IRBuilderBase &builder, Value *value) {
  Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, value);
  Value *fraction = builder.CreateUnaryIntrinsic(Intrinsic::fabs, builder.CreateFSub(value, whole));
  Value *away = builder.CreateFAdd(
      whole, expandCopySign(builder, ConstantFP::get(value->getType(), 1), value));
  return builder.CreateSelect(
      builder.CreateFCmpOGE(fraction, ConstantFP::get(value->getType(), 0.5)), away, whole);
}

} // namespace

Value *expandFloatIntrinsic(Expansion expansion, IntrinsicInst &call) {
  IRBuilderBase &builder = expansion.builder;
  const bool onlyGlsl = !expansion.legality.profile.hasOpenclStd;
  Value *value = call.getArgOperand(0);
  switch (Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::is_fpclass:
    return expandClassTest(
        builder, value,
        static_cast<FPClassTest>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue()));
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return expandSaturatingConversion(builder, id == Intrinsic::fptosi_sat, value, call.getType());
  case Intrinsic::canonicalize:
    return builder.CreateFMul(value, ConstantFP::get(value->getType(), 1));
  case Intrinsic::copysign:
    return onlyGlsl ? expandCopySign(builder, value, call.getArgOperand(1)) : nullptr;
  case Intrinsic::minnum:
  case Intrinsic::maxnum: return onlyGlsl ? expandExtreme(builder, call) : nullptr;
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum: return expandExtreme(builder, call);
  case Intrinsic::round: return onlyGlsl ? expandRound(builder, value) : nullptr;
  case Intrinsic::trunc:
  case Intrinsic::roundeven:
    return widthOf(value) == 64 && expansion.legality.worksAround("expand-double-rounding")
               ? expandDoubleRounding(builder, id, value)
               : nullptr;
  case Intrinsic::rint:
  case Intrinsic::nearbyint: return builder.CreateUnaryIntrinsic(Intrinsic::roundeven, value);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(Intrinsic::roundeven, value),
                                call.getType());
  case Intrinsic::lround:
  case Intrinsic::llround:
    return builder.CreateFPToSI(builder.CreateUnaryIntrinsic(Intrinsic::round, value),
                                call.getType());
  default: return nullptr;
  }
}

} // namespace clast::transforms
