#include "compiler/lower/transforms/regularize/expansions.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace clast::transforms {
namespace {

Type *wordPair(IRBuilderBase &builder) { return FixedVectorType::get(builder.getInt32Ty(), 2); }

/// Between a half or a double and an integer that the device lacks, by way of a two-lane vector.
Value *castThroughPair(IRBuilderBase &builder, Value *value, Type *type) {
  if (widthOf(value) == 64)
    return builder.CreateBitCast(builder.CreateBitCast(value, wordPair(builder)), type);
  auto *halves = FixedVectorType::get(builder.getHalfTy(), 2);
  if (type->isHalfTy()) {
    Value *pair = builder.CreateBitCast(builder.CreateZExt(value, builder.getInt32Ty()), halves);
    return builder.CreateExtractElement(pair, builder.getInt32(0));
  }
  Value *pair =
      builder.CreateInsertElement(Constant::getNullValue(halves), value, builder.getInt32(0));
  return builder.CreateTrunc(builder.CreateBitCast(pair, builder.getInt32Ty()), type);
}

/// Assembles each lane of the result from the lanes of `value` that overlap it.
Value *regroupLanes(IRBuilderBase &builder, Value *value, Type *type) {
  unsigned fromBits = widthOf(value);
  unsigned toBits = type->getScalarSizeInBits();
  Values from = extractLanes(builder, value);
  if (fromBits != toBits)
    for (Value *&lane : from)
      lane = builder.CreateBitCast(lane, builder.getIntNTy(fromBits));

  Values to;
  for (unsigned start = 0; start < laneCount(type) * toBits; start += toBits) {
    Value *lane = nullptr;
    for (unsigned bit = start; bit < start + toBits; bit += fromBits - bit % fromBits) {
      Value *piece = shiftRight(builder, from[bit / fromBits], bit % fromBits);
      if (fromBits != toBits)
        piece = builder.CreateZExtOrTrunc(piece, builder.getIntNTy(toBits));
      piece = shiftLeft(builder, piece, bit - start);
      lane = lane ? builder.CreateOr(lane, piece) : piece;
    }
    to.push_back(builder.CreateBitCast(lane, type->getScalarType()));
  }
  return combineLanes(builder, type, to);
}

/// 2 to the power of an i32, which is not below the range of normal numbers. Above the range it
/// gives the largest power.
Value *powerOfTwo(IRBuilderBase &builder, Type *type, Value *exponent) {
  const fltSemantics &semantics = type->getFltSemantics();
  Value *bias = builder.getInt32(APFloat::semanticsMaxExponent(semantics));
  Value *field =
      builder.CreateAdd(builder.CreateBinaryIntrinsic(Intrinsic::smin, exponent, bias), bias);
  Value *bits = builder.CreateZExt(field, builder.getIntNTy(type->getScalarSizeInBits()));
  return builder.CreateBitCast(builder.CreateShl(bits, APFloat::semanticsPrecision(semantics) - 1),
                               type);
}

/// Converts the leading 32 or 64 bits, with a sticky bit for the rest so that it rounds once.
Value *wideUnsignedToFloat(IRBuilderBase &builder, Value *value, Type *type) {
  unsigned keptBits = type->getScalarSizeInBits();
  value = builder.CreateZExt(value, builder.getIntNTy(alignTo(widthOf(value), keptBits)));
  unsigned droppedBits = widthOf(value) - keptBits;
  Value *zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.CreateOr(value, 1),
                                               builder.getFalse());
  Value *normalized = builder.CreateShl(value, zeros);
  Value *kept = builder.CreateTrunc(shiftRight(builder, normalized, droppedBits),
                                    builder.getIntNTy(keptBits));
  if (droppedBits != 0) {
    Value *inexact = builder.CreateIsNotNull(builder.CreateShl(normalized, keptBits));
    kept = builder.CreateOr(kept, builder.CreateZExt(inexact, kept->getType()));
  }

  Type *word = builder.getInt32Ty();
  Value *result = builder.CreateUIToFP(builder.CreateTrunc(kept, word), type);
  if (keptBits == 64) {
    Value *high =
        builder.CreateUIToFP(builder.CreateTrunc(builder.CreateLShr(kept, 32), word), type);
    result = builder.CreateFAdd(builder.CreateFMul(high, ConstantFP::get(type, 0x1p32)), result);
  }
  Value *exponent =
      builder.CreateSub(builder.getInt32(droppedBits), builder.CreateTrunc(zeros, word));
  return builder.CreateFMul(result, powerOfTwo(builder, type, exponent));
}

/// For a device that rounds twice when it converts 2^31 or more. Halves convert exactly, and their
/// sum rounds once.
Value *wordToFloat(IRBuilderBase &builder, CastInst &cast) {
  Value *value = cast.getOperand(0);
  Type *type = cast.getType();
  if (!isa<UIToFPInst>(cast) || widthOf(value) != 32 || !type->getScalarType()->isFloatTy() ||
      cast.hasNonNeg() || isKnownNonNegative(value, cast.getDataLayout()))
    return nullptr;
  Value *high = builder.CreateSIToFP(builder.CreateLShr(value, 16), type);
  Value *low = builder.CreateSIToFP(builder.CreateAnd(value, 0xffff), type);
  return builder.CreateIntrinsic(Intrinsic::fmuladd, {type},
                                 {high, ConstantFP::get(type, 0x1p16), low});
}

/// Shifts the significand into place. Values out of range have no defined result.
Value *floatToWideInteger(IRBuilderBase &builder, Value *value, Type *type) {
  const fltSemantics &semantics = value->getType()->getFltSemantics();
  unsigned fractionBits = APFloat::semanticsPrecision(semantics) - 1;
  unsigned bias = APFloat::semanticsMaxExponent(semantics);
  Value *bits = builder.CreateBitCast(value, builder.getIntNTy(widthOf(value)));
  Value *field = builder.CreateAnd(
      builder.CreateTrunc(builder.CreateLShr(bits, fractionBits), builder.getInt32Ty()),
      2 * bias + 1);
  uint64_t leadingOne = uint64_t{1} << fractionBits;
  Value *significand = builder.CreateOr(builder.CreateAnd(bits, leadingOne - 1), leadingOne);

  Value *point = builder.getInt32(bias + fractionBits);
  auto distance = [&](Value *from, Value *to, unsigned limit, Type *as) {
    Value *difference = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, from, to);
    return builder.CreateZExt(
        builder.CreateBinaryIntrinsic(Intrinsic::umin, difference, builder.getInt32(limit)), as);
  };
  Value *whole =
      builder.CreateLShr(significand, distance(point, field, fractionBits + 1, bits->getType()));
  whole = builder.CreateZExtOrTrunc(whole, type);
  whole = builder.CreateShl(whole, distance(field, point, type->getIntegerBitWidth() - 1, type));
  return negateIf(builder, builder.CreateIsNeg(bits), whole);
}

/// In a sum with 1.5 * 2^52, a whole number stands in the low bits of the significand.
Value *doubleToWord(IRBuilderBase &builder, Value *value) {
  Value *sum = builder.CreateFAdd(builder.CreateUnaryIntrinsic(Intrinsic::trunc, value),
                                  ConstantFP::get(value->getType(), 0x1.8p52));
  return builder.CreateExtractElement(builder.CreateBitCast(sum, wordPair(builder)), uint64_t{0});
}

/// Moves the fields to where a double has them. A product then corrects the exponent's bias, which
/// is right for zeros and denormals too.
Value *floatToDouble(IRBuilderBase &builder, Value *value) {
  constexpr uint32_t exponentField = 0x7f800000;
  constexpr uint32_t newExponentBits = 0x70000000;
  Value *bits = builder.CreateBitCast(value, builder.getInt32Ty());
  Value *isFinite =
      builder.CreateICmpNE(builder.CreateAnd(bits, exponentField), builder.getInt32(exponentField));
  Value *fields = builder.CreateAShr(bits, 3);
  Value *high = builder.CreateSelect(isFinite, builder.CreateAnd(fields, ~newExponentBits),
                                     builder.CreateOr(fields, newExponentBits));
  Value *words = combineLanes(builder, wordPair(builder), {builder.CreateShl(bits, 29), high});
  Type *type = builder.getDoubleTy();
  return builder.CreateFMul(builder.CreateBitCast(words, type), ConstantFP::get(type, 0x1p896));
}

} // namespace

Value *expandBitCast(Expansion expansion, BitCastInst &cast) {
  Value *value = cast.getOperand(0);
  Type *type = cast.getType();
  if (type == value->getType())
    return value;
  auto lacks = [&](Type *side) {
    return expansion.legality.lacksInteger(side) || expansion.legality.lacksVector(side) ||
           side->isIntOrIntVectorTy(1);
  };
  // The fault is with four shorts, but the driver also finds them inside two ints.
  const bool needsShifts = type->isIntOrIntVectorTy(64) &&
                           is_contained({16U, 32U}, widthOf(value)) &&
                           expansion.legality.worksAround("join-lanes-by-shifts");
  if (!lacks(type) && !lacks(value->getType()) && !needsShifts)
    return nullptr;
  if (type->isVectorTy() || value->getType()->isVectorTy())
    return regroupLanes(expansion.builder, value, type);
  return castThroughPair(expansion.builder, value, type);
}

Value *expandIntegerToFloat(Expansion expansion, CastInst &cast) {
  auto [builder, legality] = expansion;
  Value *value = cast.getOperand(0);
  Type *type = cast.getType();
  if (legality.hasArithmetic(value->getType()))
    return legality.worksAround("split-unsigned-conversions") ? wordToFloat(builder, cast)
                                                              : nullptr;
  bool isSigned = isa<SIToFPInst>(cast);
  if (widthOf(value) == 1)
    return builder.CreateSelect(value, ConstantFP::get(type, isSigned ? -1 : 1),
                                ConstantFP::get(type, 0));
  if (unsigned bits = legality.containerFor(widthOf(value)))
    return builder.CreateCast(
        cast.getOpcode(), builder.CreateIntCast(value, integersLike(value, bits), isSigned), type);
  if (type->isVectorTy())
    return scalarize(builder, cast);
  if (isSigned) {
    Value *isNegative = builder.CreateIsNeg(value);
    Value *magnitude = builder.CreateUIToFP(negateIf(builder, isNegative, value), type);
    return builder.CreateSelect(isNegative, builder.CreateFNeg(magnitude), magnitude);
  }
  // A float holds every integer in the range of half exactly, so nothing is rounded twice.
  if (type->isHalfTy())
    return builder.CreateFPTrunc(wideUnsignedToFloat(builder, value, builder.getFloatTy()), type);
  return wideUnsignedToFloat(builder, value, type);
}

Value *expandFloatToInteger(Expansion expansion, CastInst &cast) {
  auto [builder, legality] = expansion;
  Value *value = cast.getOperand(0);
  Type *type = cast.getType();
  bool isTooWide = (widthOf(value) == 64 || widthOf(&cast) > 32) &&
                   legality.worksAround("expand-wide-float-operations");
  if (!isTooWide && legality.hasArithmetic(type))
    return nullptr;
  if (unsigned bits = legality.containerFor(widthOf(&cast)); bits && !isTooWide)
    return builder.CreateTrunc(
        builder.CreateCast(cast.getOpcode(), value, integersLike(value, bits)), type);
  if (type->isVectorTy())
    return scalarize(builder, cast);
  if (widthOf(&cast) <= 32)
    return builder.CreateTrunc(doubleToWord(builder, value), type);
  if (value->getType()->isHalfTy())
    value = builder.CreateFPExt(value, builder.getFloatTy());
  return floatToWideInteger(builder, value, type);
}

Value *expandFloatExtension(Expansion expansion, CastInst &cast) {
  auto [builder, legality] = expansion;
  if (!legality.worksAround("expand-wide-float-operations") || widthOf(cast.getOperand(0)) != 32)
    return nullptr;
  return cast.getType()->isVectorTy() ? scalarize(builder, cast)
                                      : floatToDouble(builder, cast.getOperand(0));
}

} // namespace clast::transforms
