#include "vulkan/disguise_operands.h"

#include "ir/primitives.h"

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
  return instruction.isBinaryOp() && instruction.getType()->isFPOrFPVectorTy();
}

bool hasZero(const Value *value) {
  if (const auto *scalar = dyn_cast<ConstantFP>(value))
    return scalar->isZero();
  if (!isa<ConstantAggregateZero, ConstantDataVector, ConstantVector>(value))
    return false;
  return any_of(seq(cast<FixedVectorType>(value->getType())->getNumElements()), [&](unsigned lane) {
    return hasZero(cast<Constant>(value)->getAggregateElement(lane));
  });
}

Value *emitUnknownZero(IRBuilderBase &builder) {
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups,
                                          FixedVectorType::get(builder.getInt32Ty(), 3));
  Value *one = builder.getInt32(1);
  return builder.CreateSub(
      builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateExtractElement(counts, 2), one),
      one);
}

Value *emitDisguised(IRBuilderBase &builder, Value *value, Value *zero) {
  Type *type = value->getType();
  Value *mask = builder.CreateZExtOrTrunc(zero, builder.getIntNTy(type->getScalarSizeInBits()));
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    mask = builder.CreateVectorSplat(vector->getNumElements(), mask);
  return builder.CreateBitCast(
      builder.CreateOr(mask, builder.CreateBitCast(value, mask->getType())), type);
}

bool reachesComparison(const User *user, unsigned steps) {
  return isa<ICmpInst>(user) ||
         (steps != 0 && (isa<CastInst>(user) || match(user, m_BinOp(m_Value(), m_Constant()))) &&
          any_of(user->users(),
                 [&](const User *next) { return reachesComparison(next, steps - 1); }));
}

/// As in `(ulong)a * b > UINT_MAX`, or `(ulong)a * b >> 32 != 0`.
bool mayTestForOverflow(const Use &operand) {
  return match(operand.get(), m_Mul(m_ZExt(m_Value()), m_ZExt(m_Value()))) &&
         !isa<PHINode>(operand.getUser()) && reachesComparison(operand.getUser(), 3);
}

void disguiseIn(Function &function, bool keepsSpecialFloats) {
  IRBuilder<> builder(function.getContext());
  Value *zero = nullptr;
  for (Instruction &instruction : instructions(function)) {
    bool guardsZeros = keepsSpecialFloats && isFloatArithmetic(instruction);
    for (Use &operand : instruction.operands()) {
      if (guardsZeros ? !hasZero(operand) : !mayTestForOverflow(operand))
        continue;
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

void disguiseOperands(Module &module, const Options &options) {
  for (Function &function : module)
    disguiseIn(function, !options.math.finiteMathOnly || !options.math.noSignedZeros);
}

} // namespace clast::vulkan
