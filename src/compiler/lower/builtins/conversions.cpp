#include "compiler/lower/builtins/conversions.h"
#include "clast/options.h"
#include "compiler/lower/builtins/library.h"
#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

bool convertsHalfExactly(const Emitter &emitter) {
  const DeviceFeatures &device = emitter.options.device;
  return device.float16 && device.half.keepsDenormals && device.half.roundToNearestMode;
}

/// Finishes a directed rounding, given the bits of the result that is rounded toward zero.
Value *roundAway(Emitter &emitter, Value *truncated, Value *inexact, Value *negative,
                 Rounding rounding) {
  if (rounding == Rounding::TowardZero)
    return truncated;
  Value *side = rounding == Rounding::Down ? negative : emitter.CreateNot(negative);
  Value *step = emitter.CreateZExt(emitter.CreateAnd(inexact, side), truncated->getType());
  return emitter.CreateAdd(truncated, step);
}

Value *integerToInteger(Call &call, Type *to, bool toSigned, bool saturate) {
  Value *value = call[0];
  const bool fromSigned = call.isSigned();
  const unsigned fromBits = value->getType()->getScalarSizeInBits();
  const unsigned toBits = to->getScalarSizeInBits();
  if (saturate && fromSigned && (!toSigned || toBits < fromBits))
    value = call.maximum(value, integerLike(value, toSigned ? minIntN(toBits) : 0), true);
  if (saturate && toBits - toSigned < fromBits - fromSigned)
    value = call.minimum(value, integerLike(value, maxUIntN(toBits - toSigned)), fromSigned);
  return call.CreateIntCast(value, to, fromSigned);
}

Value *floatToInteger(Call &call, Type *to, bool toSigned, bool saturate, Rounding rounding) {
  Value *value = call[0];
  if (rounding != Rounding::TowardZero)
    value = call.CreateUnaryIntrinsic(rounding == Rounding::Up     ? Intrinsic::ceil
                                      : rounding == Rounding::Down ? Intrinsic::floor
                                                                   : Intrinsic::roundeven,
                                      value);
  if (saturate)
    return call.CreateIntrinsic(toSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                {to, value->getType()}, {value});
  // Out of range, OpenCL gives some value where LLVM gives poison.
  return call.CreateFreeze(toSigned ? call.CreateFPToSI(value, to) : call.CreateFPToUI(value, to));
}

Value *integerToFloat(Call &call, Type *to, Rounding rounding) {
  Value *value = call[0];
  const unsigned bits = value->getType()->getScalarSizeInBits();
  const unsigned precision = to->getScalarType()->getFPMantissaWidth();
  if (rounding == Rounding::NearestEven || bits <= precision)
    return call.isSigned() ? call.CreateSIToFP(value, to) : call.CreateUIToFP(value, to);

  // Clear the bits that do not fit, so that the device's conversion has nothing to round.
  Value *negative = call.isSigned()
                        ? call.CreateIsNeg(value)
                        : ConstantInt::getFalse(value->getType()->getWithNewBitWidth(1));
  Value *magnitude = call.CreateSelect(negative, call.CreateNeg(value), value);
  Value *kept = magnitude;
  constexpr int64_t largestHalf = 65504;
  if (to->getScalarType()->isHalfTy())
    kept = call.minimum(kept, integerLike(kept, largestHalf), false);
  Value *zeros = call.CreateBinaryIntrinsic(Intrinsic::ctlz, kept, call.getFalse());
  Value *excess =
      call.CreateBinaryIntrinsic(Intrinsic::usub_sat, integerLike(kept, bits - precision), zeros);
  kept = call.CreateAnd(kept, call.CreateShl(integerLike(kept, -1), excess));

  Value *truncated = call.bitsOf(call.CreateUIToFP(kept, to));
  Value *inexact = call.CreateICmpNE(kept, magnitude);
  Value *result = call.CreateBitCast(roundAway(call, truncated, inexact, negative, rounding), to);
  return call.CreateSelect(negative, call.CreateFNeg(result), result);
}

Value *floatToFloat(Call &call, Type *to, Rounding rounding) {
  Value *value = call[0];
  if (rounding == Rounding::NearestEven ||
      to->getScalarSizeInBits() >= value->getType()->getScalarSizeInBits())
    return call.CreateFPCast(value, to);
  if (to->getScalarType()->isHalfTy())
    return call.CreateBitCast(emitHalfBits(call, value, rounding), to);
  return call.inPieces({value}, 1, [&](Values lane) {
    return callLibrary(call, "to_float", call.getFloatTy(),
                       {lane[0], call.getInt32(static_cast<unsigned>(rounding))});
  });
}

Value *lowerConvert(Call &call) {
  Type *to = call.resultType();
  Type *from = call[0]->getType();
  if ((!to->isIntOrIntVectorTy() && !to->isFPOrFPVectorTy()) || laneCount(to) != laneCount(from))
    return nullptr;
  const bool saturate = call.variant.conversion.saturates;
  const bool toSigned = !call.variant.text.starts_with("u");

  if (to->isFPOrFPVectorTy())
    return (from->isFPOrFPVectorTy() ? floatToFloat : integerToFloat)(
        call, to, call.roundingOr(Rounding::NearestEven));
  if (from->isFPOrFPVectorTy())
    return floatToInteger(call, to, toSigned, saturate, call.roundingOr(Rounding::TowardZero));
  return integerToInteger(call, to, toSigned, saturate);
}

constexpr Builtin table[] = {
    {"convert_{type}{sat}{rounding}", "n", irregular(writeConvert), lowerConvert},
};

} // namespace

Value *emitHalfBitsToFloat(Emitter &emitter, Value *bits) {
  Type *shape = bits->getType();
  if (convertsHalfExactly(emitter))
    return emitter.CreateFPExt(
        emitter.CreateBitCast(bits, shape->getWithNewType(emitter.getHalfTy())),
        shape->getWithNewType(emitter.getFloatTy()));
  return emitter.inPieces({bits}, 1, [&](Values lane) {
    return callLibrary(emitter, "from_half_bits", emitter.getFloatTy(),
                       {emitter.CreateZExt(lane[0], emitter.getInt32Ty())});
  });
}

Value *emitHalfBits(Emitter &emitter, Value *value, Rounding rounding) {
  Type *shape = value->getType();
  if (convertsHalfExactly(emitter) && rounding == Rounding::NearestEven &&
      shape->getScalarType()->isFloatTy())
    return emitter.bitsOf(emitter.CreateFPTrunc(value, shape->getWithNewType(emitter.getHalfTy())));
  return emitter.inPieces({value}, 1, [&](Values lane) {
    Value *bits = callLibrary(emitter, "half_bits", emitter.getInt32Ty(),
                              {lane[0], emitter.getInt32(static_cast<unsigned>(rounding))});
    return emitter.CreateTrunc(bits, emitter.getInt16Ty());
  });
}

Family conversionBuiltins() { return table; }

} // namespace clast::builtins
