#include "clast/options.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/conversions.h"
#include "compiler/lower/builtins/library.h"
#include "compiler/lower/builtins/math.h"
#include "compiler/lower/builtins/table.h"
#include "options/workarounds.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

// Each `lower` function gives an instruction's replacement, or null to keep it. Replacements are
// lowered in their turn.
namespace clast::builtins {
namespace {

bool isHalf(const Value *value) { return value->getType()->getScalarType()->isHalfTy(); }
bool isDouble(const Value *value) { return value->getType()->getScalarType()->isDoubleTy(); }

/// Whether the device's own divide or square root is all that the instruction asks for.
bool mayUseInstruction(const Emitter &emitter, bool isExact) {
  const Options &options = emitter.options;
  if (isDouble(&emitter.original))
    return (isExact || options.math.native) &&
           !target::applies(options.workarounds, "expand-wide-float-operations");
  return isExact || emitter.original.hasApproxFunc() || relaxesMath(options);
}

bool needsCorrectRounding(const Emitter &emitter) {
  return isDouble(&emitter.original) || emitter.options.math.correctlyRoundedDivideSqrt;
}

Value *emulate(Emitter &emitter, StringRef function, StringRef what, Values operands) {
  // The library's own uses have no place in the source to point at.
  if (emitter.options.remarks && libraryName(*emitter.original.getFunction()).empty())
    emitter.diagnostics.remark(
        ir::locationOf(emitter.original),
        (what + " is emulated: the device's own is not exact or not safe").str());
  return emitter.inPieces(operands, 1, [&](Values lane) {
    return callLibrary(emitter, function, lane[0]->getType(), lane);
  });
}

/// Whether a float is zero, not finite, or between 2^-126 and 2^126, where Vulkan's divide holds.
bool isSafeDivisor(Value *divisor) {
  const APFloat *constant = nullptr;
  if (match(divisor, m_APFloat(constant)))
    return !constant->isFiniteNonZero() || (ilogb(*constant) >= -126 && ilogb(*constant) < 126);
  if (isa<SIToFPInst, UIToFPInst>(divisor))
    return cast<CastInst>(divisor)->getSrcTy()->getScalarSizeInBits() <= 64;
  return isa<FPExtInst>(divisor) || match(divisor, m_Sqrt(m_Value()));
}

Value *lowerDivide(Emitter &emitter, Value *x, Value *y) {
  if (isHalf(x))
    return emitter.halfAsFloat(
        {x, y}, [&](Values widened) { return emitNativeMath(emitter, "divide", widened); });
  if (mayUseInstruction(emitter, emitter.floatFeatures(x->getType()).exactDivide))
    return nullptr;
  if (Value *square = nullptr;
      isDouble(x) && match(y, m_OneUse(m_Sqrt(m_Value(square)))) &&
      !mayUseInstruction(emitter, emitter.floatFeatures(x->getType()).exactSqrt))
    return emulate(emitter, "divide_by_root", "division", {x, square});
  if (needsCorrectRounding(emitter))
    return emulate(emitter, "divide", "division", {x, y});
  if (Value *square = nullptr; match(x, m_FPOne()) && match(y, m_OneUse(m_Sqrt(m_Value(square)))))
    return emitMath(emitter, "rsqrt", {square});
  if (isSafeDivisor(y))
    return nullptr;

  Value *size = emitter.absolute(y);
  Value *scale = emitter.CreateSelect(emitter.CreateFCmpOGT(size, floatLike(y, 0x1p126)),
                                      floatLike(y, 0.25), floatLike(y, 1));
  if (emitter.keepsDenormals(y->getType()))
    scale = emitter.CreateSelect(emitter.CreateFCmpOLT(size, floatLike(y, 0x1p-126)),
                                 floatLike(y, 0x1p24), scale);
  return emitNativeMath(
      emitter, "divide",
      {match(x, m_FPOne()) ? scale : emitter.CreateFMul(x, scale), emitter.CreateFMul(y, scale)});
}

Value *lowerSqrt(Emitter &emitter, Value *x) {
  if (isHalf(x))
    return emitter.halfAsFloat(
        {x}, [&](Values widened) { return emitNativeMath(emitter, "sqrt", widened); });
  if (mayUseInstruction(emitter, emitter.floatFeatures(x->getType()).exactSqrt))
    return nullptr;
  if (needsCorrectRounding(emitter))
    return emulate(emitter, "sqrt", "sqrt", {x});
  if (!emitter.keepsDenormals(x->getType()))
    return nullptr;
  Value *tiny = emitter.CreateFCmpOLT(x, floatLike(x, 0x1p-126));
  Value *scaled = emitter.CreateSelect(tiny, emitter.CreateFMul(x, floatLike(x, 0x1p24)), x);
  Value *root = emitNativeMath(emitter, "sqrt", {scaled});
  return emitter.CreateSelect(tiny, emitter.CreateFMul(root, floatLike(x, 0x1p-12)), root);
}

Value *lowerFma(Emitter &emitter, Values operands) {
  if (emitter.floatFeatures(operands[0]->getType()).fusedFma)
    return nullptr;
  if (emitter.options.math.native)
    return emitNativeMath(emitter, "fma", operands);
  return emitter.halfAsFloat(operands, [&](Values widened) {
    return emulate(emitter, isHalf(operands[0]) ? "half_fma" : "fma", "fma", widened);
  });
}

/// Without a rounding mode, Vulkan may truncate; and devices narrow doubles by way of float.
Value *lowerTruncation(Emitter &emitter, Value *x) {
  if (!isHalf(&emitter.original) ||
      (emitter.options.device.half.roundToNearestMode && !isDouble(x)))
    return nullptr;
  return emitter.CreateBitCast(emitHalfBits(emitter, x, Rounding::NearestEven),
                               emitter.original.getType());
}

Value *exponentOperand(Emitter &emitter, Value *x, Value *exponent) {
  if (exponent->getType()->getScalarSizeInBits() > 32) {
    exponent = emitter.minimum(exponent, integerLike(exponent, INT32_MAX), true);
    exponent = emitter.maximum(exponent, integerLike(exponent, INT32_MIN), true);
  }
  Type *type = exponent->getType()->getWithNewBitWidth(32);
  return emitter.splatLike(emitter.CreateSExtOrTrunc(exponent, type), x->getType());
}

Value *makeStruct(Emitter &emitter, std::pair<Value *, Value *> members) {
  Type *type = emitter.original.getType();
  Value *second = members.second;
  if (second->getType()->isIntOrIntVectorTy())
    second = emitter.CreateSExtOrTrunc(second, type->getStructElementType(1));
  Value *result = emitter.CreateInsertValue(PoisonValue::get(type), members.first, 0);
  return emitter.CreateInsertValue(result, second, 1);
}

Value *lowerIntrinsic(Emitter &emitter, Intrinsic::ID id, Values x) {
  switch (id) {
  case Intrinsic::sqrt: return lowerSqrt(emitter, x[0]);
  case Intrinsic::fma: return lowerFma(emitter, x);
  case Intrinsic::minnum:
  case Intrinsic::minimumnum: return emitter.glsl(GLSLstd450NMin, x);
  case Intrinsic::maxnum:
  case Intrinsic::maximumnum: return emitter.glsl(GLSLstd450NMax, x);
  case Intrinsic::arithmetic_fence: return x[0];
  case Intrinsic::powi:
  case Intrinsic::ldexp:
    return emitMath(emitter, id == Intrinsic::powi ? "pown" : "ldexp",
                    {x[0], exponentOperand(emitter, x[0], x[1])});
  case Intrinsic::frexp: return makeStruct(emitter, emitMathPair(emitter, "frexp", x));
  case Intrinsic::sincos: return makeStruct(emitter, emitMathPair(emitter, "sincos", x));
  case Intrinsic::sincospi:
    return makeStruct(emitter, {emitMath(emitter, "sinpi", x), emitMath(emitter, "cospi", x)});
  case Intrinsic::modf: return makeStruct(emitter, emitModf(emitter, x[0]));
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cos:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::exp2:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::sin:
  case Intrinsic::sinh:
  case Intrinsic::tan:
  case Intrinsic::tanh: return emitMath(emitter, Intrinsic::getBaseName(id).split('.').second, x);
  default: return nullptr;
  }
}

/// Multiplies out a power whose exponent has turned out to be a small constant.
Value *lowerPower(Emitter &emitter, Value *x, Value *y) {
  double exponent = 0;
  if (const auto *integer = dyn_cast<ConstantInt>(y))
    exponent = integer->getSExtValue();
  else if (const auto *real = dyn_cast<ConstantFP>(y))
    exponent = real->getValue().convertToDouble();

  if (exponent == -1)
    return emitter.CreateFDiv(floatLike(x, 1), x);
  if (exponent == 0.5) {
    // The root of -0 is -0. The workaround "mask-sign-of-root": a driver would drop a fabs.
    Value *root = emitter.withSignOf(emitMath(emitter, "sqrt", {x}), floatLike(x, 0));
    return emitter.CreateSelect(emitter.isInfinite(x), ConstantFP::getInfinity(x->getType()), root);
  }
  // Each factor can add an ulp of error, and 16 are allowed.
  if (exponent < 1 || exponent > 12 || exponent != static_cast<unsigned>(exponent))
    return nullptr;
  const auto count = static_cast<unsigned>(exponent);
  Value *result = x;
  for (unsigned bit = bit_floor(count) >> 1; bit != 0; bit >>= 1) {
    result = emitter.CreateFMul(result, result);
    if (count & bit)
      result = emitter.CreateFMul(result, x);
  }
  return result;
}

Value *lower(Emitter &emitter) {
  Instruction &instruction = emitter.original;
  const ValueList x(instruction.operand_values());
  switch (instruction.getOpcode()) {
  case Instruction::FDiv: return lowerDivide(emitter, x[0], x[1]);
  case Instruction::FRem: return emitMath(emitter, "fmod", x);
  case Instruction::FPTrunc: return lowerTruncation(emitter, x[0]);
  default: break;
  }
  const auto *callee = dyn_cast<Function>(x.back());
  if (callee && callee->isIntrinsic())
    return lowerIntrinsic(emitter, callee->getIntrinsicID(), Values(x).drop_back());
  StringRef name = callee ? libraryName(*callee) : "";
  name.consume_front("native_");
  return name == "pow" || name == "pown" ? lowerPower(emitter, x[0], x[1]) : nullptr;
}

bool isCandidate(const Instruction &instruction) {
  const unsigned opcode = instruction.getOpcode();
  if (opcode != Instruction::FDiv && opcode != Instruction::FRem &&
      opcode != Instruction::FPTrunc && opcode != Instruction::Call)
    return false;
  const Value *operand = instruction.getOperand(0);
  return isHalf(operand) || isDouble(operand) || operand->getType()->getScalarType()->isFloatTy();
}

/// Walks backwards, so that a division sees its divisor before that is rewritten, and so that a
/// replacement, which is put in front of the original, comes next.
void lowerFunction(Function &function, const Options &options, Diagnostics &diagnostics) {
  for (BasicBlock &block : function)
    for (Instruction *instruction = &block.back(); instruction;) {
      Value *replacement = nullptr;
      bool isDead = false;
      if (isCandidate(*instruction)) {
        isDead = isInstructionTriviallyDead(instruction);
        Emitter emitter(*instruction, options, diagnostics);
        replacement = isDead ? nullptr : lower(emitter);
      }
      Instruction *previous = instruction->getPrevNode();
      if (replacement)
        instruction->replaceAllUsesWith(replacement);
      if (replacement || isDead)
        instruction->eraseFromParent();
      instruction = previous;
    }
}

/// Expands the built-ins that a library function calls, and drops what the device does not need.
void specialize(Function &function, const Options &options, Diagnostics &diagnostics) {
  SmallSetVector<Function *, 8> builtins;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (Function *callee = call->getCalledFunction(); callee->getName().starts_with("_Z"))
        builtins.insert(callee);
  for (Function *builtin : builtins)
    expandCallsOf(*builtin, options, diagnostics);
  if (builtins.empty())
    return;

  for (BasicBlock &block : function)
    SimplifyInstructionsInBlock(&block);
  removeUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
}

} // namespace

bool defineLibraryFunction(Function &function, const Options &options, Diagnostics &diagnostics) {
  if (!function.isDeclaration() || libraryName(function).empty() || !defineFromLibrary(function))
    return false;
  specialize(function, options, diagnostics);
  return true;
}

void lowerFloatOperations(Module &module, const Options &options, Diagnostics &diagnostics) {
  for (Function &function : module)
    lowerFunction(function, options, diagnostics);

  // A body can be the first to use a function that was declared earlier.
  for (bool added = true; added;) {
    added = false;
    for (Function &function : module) {
      if (function.use_empty() || !defineLibraryFunction(function, options, diagnostics))
        continue;
      lowerFunction(function, options, diagnostics);
      added = true;
    }
  }
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
}

} // namespace clast::builtins
