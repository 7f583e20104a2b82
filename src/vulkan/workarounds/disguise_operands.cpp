#include "vulkan/workarounds/disguise_operands.h"

#include "ir/call_graph.h"
#include "ir/primitives.h"
#include "vulkan/workarounds/byte_swaps.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::vulkan {
namespace {

bool isFloatArithmetic(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return call->getIntrinsicID() == Intrinsic::fma || call->getIntrinsicID() == Intrinsic::fmuladd;
  // The driver inlines calls, such as that of an emulated fma.
  if (ir::definedCallee(instruction))
    return true;
  return instruction.isBinaryOp() && instruction.getType()->isFPOrFPVectorTy();
}

bool hasZero(const Value *value) {
  if (const auto *scalar = dyn_cast<ConstantFP>(value))
    return scalar->isZero();
  if (!value->getType()->isFPOrFPVectorTy() ||
      !isa<ConstantAggregateZero, ConstantDataVector, ConstantVector>(value))
    return false;
  return any_of(seq(cast<FixedVectorType>(value->getType())->getNumElements()), [&](unsigned lane) {
    return hasZero(cast<Constant>(value)->getAggregateElement(lane));
  });
}

Value *emitDisguised(IRBuilderBase &builder, Value *value, Value *zero) {
  Type *type = value->getType();
  Value *mask = builder.CreateSExtOrTrunc(zero, builder.getIntNTy(type->getScalarSizeInBits()));
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    mask = builder.CreateVectorSplat(vector->getNumElements(), mask);
  return builder.CreateBitCast(
      builder.CreateXor(mask, builder.CreateBitCast(value, mask->getType())), type);
}

bool reachesComparison(const User *user, unsigned steps) {
  return isa<ICmpInst>(user) ||
         (steps != 0 && (isa<CastInst>(user) || match(user, m_BinOp(m_Value(), m_Constant()))) &&
          any_of(user->users(),
                 [&](const User *next) { return reachesComparison(next, steps - 1); }));
}

/// As in `a * b / a != b`, `a > MAX / b` or `(ulong)a * b > UINT_MAX`.
bool mayTestForOverflow(const Use &operand) {
  if (Value *divisor = nullptr;
      match(operand.getUser(), m_IDiv(m_Specific(operand), m_Value(divisor))))
    return match(operand.get(), m_CombineOr(m_AllOnes(), m_c_Mul(m_Specific(divisor), m_Value())));
  return match(operand.get(), m_Mul(m_ZExt(m_Value()), m_ZExt(m_Value()))) &&
         !isa<PHINode>(operand.getUser()) && reachesComparison(operand.getUser(), 3);
}

/// The `ULONG_MAX` in `a + b < a ? ULONG_MAX : a + b`.
bool isLimitOfLongSum(const Use &operand) {
  return operand->getType()->isIntOrIntVectorTy(64) && match(operand.get(), m_AllOnes()) &&
         match(operand.getUser(), m_c_Select(m_AllOnes(), m_Add(m_Value(), m_Value())));
}

/// A char or short whose sign matters, and which the driver may find to be the result of `-x`.
bool mayWidenNegation(const Use &operand) {
  const auto *comparison = dyn_cast<ICmpInst>(operand.getUser());
  return (isa<SExtInst, SIToFPInst>(operand.getUser()) || (comparison && comparison->isSigned())) &&
         (operand->getType()->isIntOrIntVectorTy(8) ||
          operand->getType()->isIntOrIntVectorTy(16)) &&
         !isa<Constant, LoadInst>(operand);
}

bool isHalfOfByteSwap(const Use &operand) {
  return operand.getOperandNo() == 0 && swapsTwoBytes(*operand.getUser());
}

/// As in `as_uchar4((int)someShort)`.
bool splitsSignIntoLanes(const Use &operand) {
  return isa<SExtInst>(operand) && isa<BitCastInst>(operand.getUser()) &&
         operand.getUser()->getType()->isVectorTy();
}

bool isSignExtension(const Use &operand) {
  return isa<SExtInst>(operand) && operand->getType()->isIntOrIntVectorTy(64) &&
         !isa<PHINode>(operand.getUser());
}

/// The driver sees through calls and variables, so any such operand may have been a float.
bool isAtomicOperand(const Use &operand) {
  return cast<Instruction>(operand.getUser())->isAtomic() && operand->getType()->isIntegerTy() &&
         !isa<Constant>(operand);
}

void disguise(Module &module, function_ref<bool(const Use &)> isAtRisk) {
  IRBuilder<> builder(module.getContext());
  for (Function &function : module) {
    Value *zero = nullptr;
    for (Instruction &instruction : instructions(function))
      for (Use &operand : make_filter_range(instruction.operands(), isAtRisk)) {
        if (!zero) {
          builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
          zero = emitUnknownZero(builder);
        }
        builder.SetInsertPoint(&instruction);
        operand = emitDisguised(builder, operand, zero);
      }
  }
}

} // namespace

Value *emitUnknownZero(IRBuilderBase &builder) {
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups,
                                          FixedVectorType::get(builder.getInt32Ty(), 3));
  Value *one = builder.getInt32(1);
  return builder.CreateSub(
      builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateExtractElement(counts, 2), one),
      one);
}

void disguiseZeros(Module &module, const Options &options) {
  if (!options.math.finiteMathOnly || !options.math.noSignedZeros)
    disguise(module, [](const Use &operand) {
      return hasZero(operand) && isFloatArithmetic(*cast<Instruction>(operand.getUser()));
    });
}

void disguiseIntegers(Module &module, const Workarounds &workarounds) {
  disguise(module, [&](const Use &operand) {
    return mayTestForOverflow(operand) || isLimitOfLongSum(operand) || isHalfOfByteSwap(operand) ||
           mayWidenNegation(operand) || splitsSignIntoLanes(operand) ||
           (workarounds.disguiseCasts && (isSignExtension(operand) || isAtomicOperand(operand)));
  });
}

} // namespace clast::vulkan
