#include "clast/options.h"
#include "compiler/lower/builtins/library.h"
#include "compiler/lower/builtins/math.h"
#include "options/workarounds.h"

#include <llvm/ADT/StringSwitch.h>

#include <numbers>

using namespace llvm;

namespace clast::builtins {
namespace {

GLSLstd450 instructionFor(StringRef name) {
  return StringSwitch<GLSLstd450>(name)
      .Case("acos", GLSLstd450Acos)
      .Case("acosh", GLSLstd450Acosh)
      .Case("asin", GLSLstd450Asin)
      .Case("asinh", GLSLstd450Asinh)
      .Case("atan", GLSLstd450Atan)
      .Case("atan2", GLSLstd450Atan2)
      .Case("atanh", GLSLstd450Atanh)
      .Case("cos", GLSLstd450Cos)
      .Case("cosh", GLSLstd450Cosh)
      .Case("exp", GLSLstd450Exp)
      .Case("exp2", GLSLstd450Exp2)
      .Case("log", GLSLstd450Log)
      .Case("log2", GLSLstd450Log2)
      .Case("powr", GLSLstd450Pow)
      .Case("sin", GLSLstd450Sin)
      .Case("sinh", GLSLstd450Sinh)
      .Case("tan", GLSLstd450Tan)
      .Case("tanh", GLSLstd450Tanh)
      .Default(GLSLstd450Bad);
}

/// `afn` tells `lowerFloatOperations` to leave an operation to the device.
Value *approximate(Value *value) {
  if (auto *instruction = dyn_cast<Instruction>(value))
    instruction->setHasApproxFunc(true);
  return value;
}

/// Whether the options prefer the device's instructions to accuracy. For the functions named here,
/// Vulkan promises what OpenCL's table of relaxed accuracy asks.
bool prefersNative(const Emitter &emitter, StringRef name, const Type *type) {
  const MathOptions &math = emitter.options.math;
  if (math.native || is_contained(math.nativeBuiltins, name))
    return true;
  if ((name.starts_with("exp") || name.starts_with("log")) &&
      target::applies(emitter.options.workarounds, "avoid-native-exponentials"))
    return false;
  return relaxesMath(emitter.options) && type->getScalarType()->isFloatTy() &&
         is_contained<StringRef>({"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "pow",
                                  "pown", "powr", "sin", "sqrt", "tan"},
                                 name);
}

Value *callForEachLane(Emitter &emitter, StringRef name, Values operands) {
  return emitter.inPieces(operands, 1, [&](Values lane) {
    return callLibrary(emitter, name, lane[0]->getType(), lane);
  });
}

std::pair<Value *, Value *> callForPair(Emitter &emitter, StringRef name, Values operands) {
  Type *type = operands[0]->getType();
  Type *pair = FixedVectorType::get(type->getScalarType(), 2);
  ValueList seconds;
  Value *first = emitter.inPieces(operands, 1, [&](Values lane) {
    Value *both = callLibrary(emitter, name, pair, lane);
    seconds.push_back(emitter.lane(both, 1));
    return emitter.lane(both, 0);
  });
  return {first, emitter.CreateBitCast(emitter.gather(seconds), type)};
}

Value *emitAccurateMath(Emitter &emitter, StringRef name, Values operands) {
  // Sharing a function lets the optimizer merge the sine and the cosine of one angle.
  if (name == "sin")
    return callForPair(emitter, "sincos", operands).first;
  if (name == "cos")
    return callForPair(emitter, "sincos", operands).second;
  if (name == "remainder")
    return callForPair(emitter, "remquo", operands).first;
  if (name == "lgamma")
    return callForPair(emitter, "lgamma_r", operands).first;
  Type *type = operands[0]->getType();
  if (name == "rsqrt" && type->getScalarType()->isFloatTy() && !emitter.keepsDenormals(type))
    return emitNativeMath(emitter, name, operands);
  return callForEachLane(emitter, name, operands);
}

} // namespace

bool relaxesMath(const Options &options) {
  return options.math.unsafeOptimizations || options.math.fastRelaxed || options.math.native;
}

Value *emitNativeMath(Emitter &emitter, StringRef name, Values operands) {
  Value *x = operands[0];
  const bool isDouble = x->getType()->getScalarType()->isDoubleTy();
  if (name == "rsqrt")
    return isDouble && target::applies(emitter.options.workarounds, "expand-wide-float-operations")
               ? callForEachLane(emitter, name, operands)
               : emitter.glsl(GLSLstd450InverseSqrt, operands);
  if (name == "sqrt")
    return approximate(emitter.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
  if (name == "recip" || name == "divide")
    return approximate(emitter.CreateFDiv(name == "recip" ? floatLike(x, 1) : x, operands.back()));
  if (name == "fma")
    return emitter.multiplyAdd(x, operands[1], operands[2]);

  // GLSL has no other functions of doubles.
  if (isDouble)
    return nullptr;
  if (name == "exp10")
    return emitter.glsl(GLSLstd450Exp2, emitter.CreateFMul(x, floatLike(x, std::numbers::ln10 /
                                                                               std::numbers::ln2)));
  if (name == "log10")
    return emitter.CreateFMul(emitter.glsl(GLSLstd450Log2, x),
                              floatLike(x, std::numbers::ln2 / std::numbers::ln10));
  if (name == "pow" || name == "pown")
    return emitter.halfAsFloat(operands, [&](Values widened) {
      return callForEachLane(emitter, ("native_" + name).str(), widened);
    });
  const GLSLstd450 instruction = instructionFor(name);
  return instruction == GLSLstd450Bad ? nullptr : emitter.glsl(instruction, operands);
}

Value *emitMath(Emitter &emitter, StringRef name, Values operands) {
  Type *type = operands[0]->getType();
  if (prefersNative(emitter, name, type))
    if (Value *result = emitNativeMath(emitter, name, operands))
      return result;
  if (name == "sqrt" || name == "fma")
    return emitter.CreateIntrinsic(name == "fma" ? Intrinsic::fma : Intrinsic::sqrt, {type},
                                   operands);
  return emitter.halfAsFloat(
      operands, [&](Values widened) { return emitAccurateMath(emitter, name, widened); });
}

std::pair<Value *, Value *> emitMathPair(Emitter &emitter, StringRef name, Values operands) {
  Type *type = operands[0]->getType();
  if (name == "sincos")
    return {emitMath(emitter, "sin", operands), emitMath(emitter, "cos", operands)};
  Value *second = nullptr;
  Value *first = emitter.halfAsFloat(operands, [&](Values widened) {
    const auto both = callForPair(emitter, name, widened);
    second = both.second;
    return both.first;
  });
  return {first, emitter.CreateFPToSI(second, type->getWithNewType(emitter.getInt32Ty()))};
}

std::pair<Value *, Value *> emitModf(Emitter &emitter, Value *value) {
  Value *integral = emitter.CreateUnaryIntrinsic(Intrinsic::trunc, value);
  Value *difference = emitter.CreateFSub(value, integral);
  Value *fraction =
      emitter.CreateSelect(emitter.isInfinite(value), floatLike(value, 0), difference);
  return {emitter.withSignOf(fraction, value), integral};
}

} // namespace clast::builtins
