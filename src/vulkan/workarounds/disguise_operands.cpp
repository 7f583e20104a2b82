#include "vulkan/workarounds/disguise_operands.h"

#include "ir/call_graph.h"
#include "ir/primitives.h"
#include "vulkan/workarounds/risky_integers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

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
    return tripsNvidia(operand) || (workarounds.disguiseCasts && tripsOldLavapipe(operand));
  });
}

} // namespace clast::vulkan
