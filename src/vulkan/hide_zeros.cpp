#include "vulkan/hide_zeros.h"

#include "ir/primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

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

Value *emitDisguised(IRBuilderBase &builder, Value *constant, Value *zero) {
  Type *type = constant->getType();
  Value *mask = builder.CreateZExtOrTrunc(zero, builder.getIntNTy(type->getScalarSizeInBits()));
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    mask = builder.CreateVectorSplat(vector->getNumElements(), mask);
  return builder.CreateBitCast(
      builder.CreateOr(mask, builder.CreateBitCast(constant, mask->getType())), type);
}

void hideZerosIn(Function &function) {
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *zero = nullptr;
  DenseMap<Value *, Value *> disguises;
  for (Instruction &instruction : instructions(function)) {
    if (!isFloatArithmetic(instruction))
      continue;
    for (Use &operand : instruction.operands()) {
      if (!hasZero(operand))
        continue;
      if (!zero)
        zero = emitUnknownZero(builder);
      Value *&disguise = disguises[operand];
      if (!disguise)
        disguise = emitDisguised(builder, operand, zero);
      operand = disguise;
    }
  }
}

} // namespace

void hideZeros(Module &module, const Options &options) {
  if (options.math.finiteMathOnly && options.math.noSignedZeros)
    return;
  for (Function &function : module)
    if (!function.isDeclaration())
      hideZerosIn(function);
}

} // namespace clast::vulkan
