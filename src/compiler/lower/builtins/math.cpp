#include "compiler/lower/builtins/math.h"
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
  if (call.arguments.size() != arityOf(call.suffix) ||
      is_contained<StringRef>({"atan2", "fma", "pow", "pown"}, call.suffix))
    return nullptr;
  return emitNativeMath(call, call.suffix, call.arguments);
}

/// The device's instructions miss even the loose bounds of these functions near their zeros.
Value *lowerHalfPrecision(Call &call) {
  if (call.arguments.size() != arityOf(call.suffix))
    return nullptr;
  if (call.suffix == "divide" || call.suffix == "recip")
    return call.CreateFDiv(call.suffix == "recip" ? floatLike(call[0], 1) : call[0],
                           call.arguments.back());
  const bool exists = is_contained<StringRef>({"cos", "exp", "exp10", "exp2", "log", "log10",
                                               "log2", "powr", "rsqrt", "sin", "sqrt", "tan"},
                                              call.suffix);
  return exists ? emitMath(call, call.suffix, call.arguments) : nullptr;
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
    {"acos", "F", lowerByName},
    {"acosh", "F", lowerByName},
    {"acospi", "F", lowerByName},
    {"asin", "F", lowerByName},
    {"asinh", "F", lowerByName},
    {"asinpi", "F", lowerByName},
    {"atan", "F", lowerByName},
    {"atan2", "FF", lowerByName},
    {"atan2pi", "FF", lowerByName},
    {"atanh", "F", lowerByName},
    {"atanpi", "F", lowerByName},
    {"cbrt", "F", lowerByName},
    {"ceil", "F", lowerToIntrinsic, Intrinsic::ceil},
    {"copysign", "FF", lowerToIntrinsic, Intrinsic::copysign},
    {"cos", "F", lowerByName},
    {"cosh", "F", lowerByName},
    {"cospi", "F", lowerByName},
    {"erf", "F", lowerByName},
    {"erfc", "F", lowerByName},
    {"exp", "F", lowerByName},
    {"exp10", "F", lowerByName},
    {"exp2", "F", lowerByName},
    {"expm1", "F", lowerByName},
    {"fabs", "F", lowerToIntrinsic, Intrinsic::fabs},
    {"fdim", "FF", lowerFdim},
    {"floor", "F", lowerToIntrinsic, Intrinsic::floor},
    {"fma", "FFF", lowerByName},
    {"fmax", "FF", lowerMax},
    {"fmin", "FF", lowerMin},
    {"fmod", "FF", lowerFmod},
    {"fract", "Fp", lowerFract},
    {"frexp", "Fp", lowerPair},
    {"hypot", "FF", lowerByName},
    {"ilogb", "F", lowerIlogb},
    {"ldexp", "Fi", lowerWithInteger},
    {"lgamma", "F", lowerByName},
    {"lgamma_r", "Fp", lowerPair},
    {"log", "F", lowerByName},
    {"log10", "F", lowerByName},
    {"log1p", "F", lowerByName},
    {"log2", "F", lowerByName},
    {"logb", "F", lowerByName},
    {"mad", "FFF", lowerToIntrinsic, Intrinsic::fmuladd},
    {"maxmag", "FF", lowerByMagnitude, CmpInst::ICMP_UGT},
    {"minmag", "FF", lowerByMagnitude, CmpInst::ICMP_ULT},
    {"modf", "Fp", lowerModf},
    {"nan", "I", lowerNan},
    {"nextafter", "FF", lowerNextAfter},
    {"pow", "FF", lowerByName},
    {"pown", "Fi", lowerWithInteger},
    {"powr", "FF", lowerByName},
    {"remainder", "FF", lowerByName},
    {"remquo", "FFp", lowerPair},
    {"rint", "F", lowerToIntrinsic, Intrinsic::roundeven},
    {"rootn", "Fi", lowerWithInteger},
    {"round", "F", lowerToIntrinsic, Intrinsic::round},
    {"rsqrt", "F", lowerByName},
    {"sin", "F", lowerByName},
    {"sincos", "Fp", lowerPair},
    {"sinh", "F", lowerByName},
    {"sinpi", "F", lowerByName},
    {"sqrt", "F", lowerByName},
    {"tan", "F", lowerByName},
    {"tanh", "F", lowerByName},
    {"tanpi", "F", lowerByName},
    {"tgamma", "F", lowerByName},
    {"trunc", "F", lowerToIntrinsic, Intrinsic::trunc},
    {"native_*", "F|F", lowerNative},
    {"half_*", "F|F", lowerHalfPrecision},
    {"__clast_fuses_fma", "F", lowerFusesFma},
    {"__clast_has_accurate_exp2", "F", lowerHasAccurateExp2},
    {"__clast_keeps_denormals", "F", lowerKeepsDenormals},
    {"__clast_close_fma", "FFF", lowerCloseFma},
};

} // namespace

Family mathBuiltins() { return table; }

} // namespace clast::builtins
