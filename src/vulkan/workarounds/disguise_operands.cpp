#include "vulkan/workarounds/disguise_operands.h"

#include "ir/conventions.h"
#include "ir/primitives.h"
#include "vulkan/workarounds/risky_floats.h"
#include "vulkan/workarounds/risky_integers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Otherwise the writer would make this choice, too late for its zero to be disguised.
void chooseForConvertedBools(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<SIToFPInst>(instruction) && ir::isBool(instruction.getOperand(0))) {
      Type *type = instruction.getType();
      ReplaceInstWithInst(&instruction,
                          SelectInst::Create(instruction.getOperand(0), ConstantFP::get(type, -1.0),
                                             ConstantFP::getZero(type)));
    }
}

/// How the 32-bit zero widens to 64 bits.
enum class Extension : bool { Zero, Sign };

Value *emitDisguised(IRBuilderBase &builder, Value *value, Value *zero, Extension extension) {
  Type *type = value->getType();
  Value *mask = builder.CreateIntCast(zero, builder.getIntNTy(type->getScalarSizeInBits()),
                                      extension == Extension::Sign);
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    mask = builder.CreateVectorSplat(vector->getNumElements(), mask);
  return builder.CreateBitCast(
      builder.CreateXor(mask, builder.CreateBitCast(value, mask->getType())), type);
}

void disguise(Module &module, Extension extension, function_ref<bool(const Use &)> isAtRisk) {
  IRBuilder<> builder(module.getContext());
  for (Function &function : module) {
    Value *zero = nullptr;
    for (Instruction &instruction : instructions(function))
      for (Use &operand : make_filter_range(instruction.operands(), isAtRisk)) {
        if (!zero) {
          builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
          zero = emitUnknownZero(builder);
        }
        if (auto *phi = dyn_cast<PHINode>(&instruction)) {
          BasicBlock *source = phi->getIncomingBlock(operand);
          builder.SetInsertPoint(source->getTerminator());
          phi->setIncomingValueForBlock(source, emitDisguised(builder, operand, zero, extension));
        } else {
          builder.SetInsertPoint(&instruction);
          operand = emitDisguised(builder, operand, zero, extension);
        }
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
  for (Function &function : module)
    chooseForConvertedBools(function);
  bool isStrict = !options.math.finiteMathOnly || !options.math.noSignedZeros;
  // A sign extension would later be disguised with itself, which gives a known zero.
  disguise(module, Extension::Zero, [&](const Use &operand) {
    return tripsMesaChoice(operand) || (isStrict && tripsMesaArithmetic(operand));
  });
}

void disguiseIntegers(Module &module, const Workarounds &workarounds) {
  disguise(module, Extension::Sign, [&](const Use &operand) {
    return tripsNvidia(operand) || (workarounds.disguiseCasts && tripsOldLavapipe(operand));
  });
}

} // namespace clast::vulkan
