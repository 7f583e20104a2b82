#include "vulkan/workarounds/disguise_operands.h"

#include "ir/call_graph.h"
#include "ir/primitives.h"
#include "vulkan/workarounds/risky_integers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// A driver turns only small branches into choices.
constexpr unsigned mostValuesOfAChoice = 16;

bool isFloatArithmetic(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return call->getIntrinsicID() == Intrinsic::fma || call->getIntrinsicID() == Intrinsic::fmuladd;
  // The driver inlines calls, such as that of an emulated fma.
  if (ir::definedCallee(instruction))
    return true;
  return instruction.isBinaryOp() && instruction.getType()->isFPOrFPVectorTy();
}

/// Whether a lane of a constant has the bits of `number` as a float of the lane's width.
bool hasBitsOf(const Value *value, double number) {
  Type *type = value->getType();
  unsigned width = type->getScalarSizeInBits();
  if (!isa<ConstantData, ConstantVector>(value) || !is_contained({16U, 32U, 64U}, width))
    return false;
  const auto *constant = cast<Constant>(value);
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return any_of(seq(vector->getNumElements()), [&](unsigned lane) {
      return hasBitsOf(constant->getAggregateElement(lane), number);
    });
  const fltSemantics &format = width == 16   ? APFloat::IEEEhalf()
                               : width == 32 ? APFloat::IEEEsingle()
                                             : APFloat::IEEEdouble();
  Constant *wanted = ConstantFP::get(Type::getFloatingPointTy(type->getContext(), format), number);
  return constant == ConstantExpr::getBitCast(wanted, type);
}

bool isZeroInArithmetic(const Use &operand) {
  return operand->getType()->isFPOrFPVectorTy() &&
         (hasBitsOf(operand, 0.0) || hasBitsOf(operand, -0.0)) &&
         isFloatArithmetic(*cast<Instruction>(operand.getUser()));
}

bool choosesAmongOperands(const User &user) {
  if (isa<ExtractElementInst, InsertElementInst>(user))
    return !isa<Constant>(user.getOperand(user.getNumOperands() - 1));
  return isa<SelectInst, PHINode>(user) && user.getNumOperands() <= mostValuesOfAChoice;
}

/// Mesa has no types, so it takes integers with these bits for such floats too.
bool isZeroChosenAgainstOne(const Use &operand) {
  const User *choice = operand.getUser();
  if (!choosesAmongOperands(*choice))
    return false;
  auto offers = [&](double number) {
    return any_of(choice->operand_values(),
                  [&](const Value *value) { return hasBitsOf(value, number); });
  };
  return (hasBitsOf(operand, 0.0) && offers(-1.0)) || (hasBitsOf(operand, -0.0) && offers(1.0));
}

/// Otherwise the writer would make this choice, too late for its zero to be disguised.
void chooseForConvertedBools(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<SIToFPInst>(instruction) &&
        instruction.getOperand(0)->getType()->isIntOrIntVectorTy(1)) {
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
    return isZeroChosenAgainstOne(operand) || (isStrict && isZeroInArithmetic(operand));
  });
}

void disguiseIntegers(Module &module, const Workarounds &workarounds) {
  disguise(module, Extension::Sign, [&](const Use &operand) {
    return tripsNvidia(operand) || (workarounds.disguiseCasts && tripsOldLavapipe(operand));
  });
}

} // namespace clast::vulkan
