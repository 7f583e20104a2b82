#include "compiler/lower/builtins/math.h"
#include "clast/device.h"
#include "compiler/lower/builtins/library.h"
#include "compiler/lower/builtins/table.h"

using namespace llvm;

namespace clast::builtins {
namespace {

Value *lowerByName(Call &call) { return emitMath(call, call.name->name, call.arguments); }

Value *lowerWithInteger(Call &call) {
  return emitMath(call, call.name->name, {call[0], call.splatLike(call[1], call[0]->getType())});
}

size_t arityOf(StringRef name) { return name == "divide" || name == "powr" ? 2 : 1; }

Value *lowerNative(Call &call) {
  if (call.arguments.size() != arityOf(call.variant.text) ||
      is_contained<StringRef>({"atan2", "fma", "pow", "pown"}, call.variant.text))
    return nullptr;
  return emitNativeMath(call, call.variant.text, call.arguments);
}

/// The device's instructions miss even the loose bounds of these functions near their zeros.
Value *lowerHalfPrecision(Call &call) {
  if (call.arguments.size() != arityOf(call.variant.text))
    return nullptr;
  if (call.variant.text == "divide" || call.variant.text == "recip")
    return call.CreateFDiv(call.variant.text == "recip" ? floatLike(call[0], 1) : call[0],
                           call.arguments.back());
  const bool exists = is_contained<StringRef>({"cos", "exp", "exp10", "exp2", "log", "log10",
                                               "log2", "powr", "rsqrt", "sin", "sqrt", "tan"},
                                              call.variant.text);
  return exists ? emitMath(call, call.variant.text, call.arguments) : nullptr;
}

Value *storeSecond(Call &call, std::pair<Value *, Value *> results) {
  call.CreateStore(results.second, call.arguments.back());
  return results.first;
}

Value *lowerPair(Call &call) {
  return storeSecond(call, emitMathPair(call, call.name->name, Values(call.arguments).drop_back()));
}

Value *lowerModf(Call &call) { return storeSecond(call, emitModf(call, call[0])); }

Value *lowerFract(Call &call) {
  Value *x = call[0];
  APFloat belowOne = APFloat::getOne(x->getType()->getScalarType()->getFltSemantics());
  belowOne.next(true);
  Value *integral = call.CreateUnaryIntrinsic(Intrinsic::floor, x);
  Value *difference = call.CreateFSub(x, integral);
  Value *fraction = call.CreateSelect(call.CreateFCmpOGE(difference, floatLike(x, 1)),
                                      ConstantFP::get(x->getType(), belowOne), difference);
  Value *isInfinite = call.isInfinite(x);
  Value *givesZero = call.CreateOr(isInfinite, call.CreateFCmpOEQ(x, floatLike(x, 0)));
  Value *zero = call.withSignOf(floatLike(x, 0), x);
  return storeSecond(call, {call.CreateSelect(givesZero, zero, fraction), integral});
}

Value *lowerFdim(Call &call) {
  Value *difference = call.CreateFSub(call[0], call[1]);
  return call.CreateSelect(call.CreateFCmpOLE(call[0], call[1]), floatLike(call[0], 0), difference);
}

Value *lowerFmod(Call &call) { return call.CreateFRem(call[0], call[1]); }

/// The code is the comparison of magnitudes under which the first operand wins. It is of bits,
/// since a device may compare denormals equal and yet pass them on.
Value *lowerByMagnitude(Call &call) {
  const auto wins = static_cast<CmpInst::Predicate>(call.code);
  Value *first = call.CreateShl(call.bitsOf(call[0]), 1);
  Value *second = call.CreateShl(call.bitsOf(call[1]), 1);
  Value *winner = call.CreateSelect(call.CreateICmp(wins, first, second), call[0], call[1]);
  Value *differ = call.CreateICmpNE(first, second);
  Value *decided = call.CreateAnd(differ, call.CreateFCmpORD(call[0], call[1]));
  return call.CreateSelect(decided, winner,
                           wins == CmpInst::ICMP_ULT ? lowerMin(call) : lowerMax(call));
}

Value *lowerIlogb(Call &call) {
  return call.halfAsFloat(call.arguments, [&](Values x) {
    return call.inPieces(
        x, 1, [&](Values lane) { return callLibrary(call, "ilogb", call.getInt32Ty(), lane); });
  });
}

Value *lowerNan(Call &call) {
  Type *type = call.resultType();
  if (!type->isFPOrFPVectorTy() || laneCount(type) != laneCount(call[0]->getType()))
    return nullptr;
  Value *code = call.CreateZExtOrTrunc(call[0], call.bitsType(type));
  return call.CreateBitCast(call.CreateOr(code, call.bitsOf(ConstantFP::getQNaN(type))), type);
}

/// Works on bits, so that it steps through denormals on a device that flushes them.
Value *lowerNextAfter(Call &call) {
  Value *from = call.bitsOf(call[0]);
  Value *to = call.bitsOf(call[1]);
  const APInt sign = APInt::getSignMask(from->getType()->getScalarSizeInBits());
  Value *fromSize = call.CreateAnd(from, ~sign);
  Value *toSize = call.CreateAnd(to, ~sign);
  Value *crosses = call.CreateIsNeg(call.CreateXor(from, to));
  Value *shrinks = call.CreateOr(crosses, call.CreateICmpULT(toSize, fromSize));
  Value *next =
      call.CreateAdd(from, call.CreateSelect(shrinks, integerLike(from, -1), integerLike(from, 1)));
  Value *smallest = call.CreateOr(call.CreateAnd(to, sign), 1);
  next = call.CreateSelect(call.CreateIsNull(fromSize), smallest, next);

  Value *bothZero = call.CreateIsNull(call.CreateOr(fromSize, toSize));
  next = call.CreateSelect(call.CreateOr(bothZero, call.CreateICmpEQ(from, to)), to, next);
  next = call.CreateBitCast(next, call[0]->getType());
  return call.CreateSelect(call.CreateFCmpUNO(call[0], call[1]),
                           ConstantFP::getQNaN(next->getType()), next);
}

// What the library asks about the device. The argument only names a type.

Value *lowerFusesFma(Call &call) {
  return call.getInt1(call.floatFeatures(call[0]->getType()).fusedFma);
}

Value *lowerHasAccurateExp2(Call &call) {
  return call.getInt1(call.floatFeatures(call[0]->getType()).accurateExp2);
}

Value *lowerKeepsDenormals(Call &call) {
  return call.getInt1(call.keepsDenormals(call[0]->getType()));
}

Value *lowerCloseFma(Call &call) {
  Type *type = call[0]->getType();
  if (call.floatFeatures(type).fusedFma)
    return call.CreateIntrinsic(Intrinsic::fma, {type}, call.arguments);
  return callLibrary(call, "split_fma", type, call.arguments);
}

constexpr Builtin table[] = {
    {"acos", "F", openclStd, lowerByName},
    {"acosh", "F", openclStd, lowerByName},
    {"acospi", "F", openclStd, lowerByName},
    {"asin", "F", openclStd, lowerByName},
    {"asinh", "F", openclStd, lowerByName},
    {"asinpi", "F", openclStd, lowerByName},
    {"atan", "F", openclStd, lowerByName},
    {"atan2", "FF", openclStd, lowerByName},
    {"atan2pi", "FF", openclStd, lowerByName},
    {"atanh", "F", openclStd, lowerByName},
    {"atanpi", "F", openclStd, lowerByName},
    {"cbrt", "F", openclStd, lowerByName},
    {"ceil", "F", openclStd, lowerToIntrinsic, Intrinsic::ceil},
    {"copysign", "FF", openclStd, lowerToIntrinsic, Intrinsic::copysign},
    {"cos", "F", openclStd, lowerByName},
    {"cosh", "F", openclStd, lowerByName},
    {"cospi", "F", openclStd, lowerByName},
    {"erf", "F", openclStd, lowerByName},
    {"erfc", "F", openclStd, lowerByName},
    {"exp", "F", openclStd, lowerByName},
    {"exp10", "F", openclStd, lowerByName},
    {"exp2", "F", openclStd, lowerByName},
    {"expm1", "F", openclStd, lowerByName},
    {"fabs", "F", openclStd, lowerToIntrinsic, Intrinsic::fabs},
    {"fdim", "FF", openclStd, lowerFdim},
    {"floor", "F", openclStd, lowerToIntrinsic, Intrinsic::floor},
    {"fma", "FFF", openclStd, lowerByName},
    {"fmax", "FF", openclStd, lowerMax},
    {"fmin", "FF", openclStd, lowerMin},
    {"fmod", "FF", openclStd, lowerFmod},
    {"fract", "Fp", openclStd, lowerFract},
    {"frexp", "Fp", openclStd, lowerPair},
    {"hypot", "FF", openclStd, lowerByName},
    {"ilogb", "F", openclStd, lowerIlogb},
    {"ldexp", "Fi", openclStd, lowerWithInteger},
    {"lgamma", "F", openclStd, lowerByName},
    {"lgamma_r", "Fp", openclStd, lowerPair},
    {"log", "F", openclStd, lowerByName},
    {"log10", "F", openclStd, lowerByName},
    {"log1p", "F", openclStd, lowerByName},
    {"log2", "F", openclStd, lowerByName},
    {"logb", "F", openclStd, lowerByName},
    {"mad", "FFF", openclStd, lowerToIntrinsic, Intrinsic::fmuladd},
    {"maxmag", "FF", openclStd, lowerByMagnitude, CmpInst::ICMP_UGT},
    {"minmag", "FF", openclStd, lowerByMagnitude, CmpInst::ICMP_ULT},
    {"modf", "Fp", openclStd, lowerModf},
    {"nan", "I", openclStd, lowerNan},
    {"nextafter", "FF", openclStd, lowerNextAfter},
    {"pow", "FF", openclStd, lowerByName},
    {"pown", "Fi", openclStd, lowerWithInteger},
    {"powr", "FF", openclStd, lowerByName},
    {"remainder", "FF", openclStd, lowerByName},
    {"remquo", "FFp", openclStd, lowerPair},
    {"rint", "F", openclStd, lowerToIntrinsic, Intrinsic::roundeven},
    {"rootn", "Fi", openclStd, lowerWithInteger},
    {"round", "F", openclStd, lowerToIntrinsic, Intrinsic::round},
    {"rsqrt", "F", openclStd, lowerByName},
    {"sin", "F", openclStd, lowerByName},
    {"sincos", "Fp", openclStd, lowerPair},
    {"sinh", "F", openclStd, lowerByName},
    {"sinpi", "F", openclStd, lowerByName},
    {"sqrt", "F", openclStd, lowerByName},
    {"tan", "F", openclStd, lowerByName},
    {"tanh", "F", openclStd, lowerByName},
    {"tanpi", "F", openclStd, lowerByName},
    {"tgamma", "F", openclStd, lowerByName},
    {"trunc", "F", openclStd, lowerToIntrinsic, Intrinsic::trunc},
    {"native_{rest}", "F|F", openclStd, lowerNative},
    {"half_{rest}", "F|F", openclStd, lowerHalfPrecision},
    {"__clast_fuses_fma", "F", noForm, lowerFusesFma},
    {"__clast_has_accurate_exp2", "F", noForm, lowerHasAccurateExp2},
    {"__clast_keeps_denormals", "F", noForm, lowerKeepsDenormals},
    {"__clast_close_fma", "FFF", noForm, lowerCloseFma},
};

} // namespace

Family mathBuiltins() { return table; }

} // namespace clast::builtins
