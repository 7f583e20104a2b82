#include "compiler/lower/vulkan/workarounds/disguise_operands.h"

#include "clast/options.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/workarounds/long_multiples.h"
#include "compiler/lower/vulkan/workarounds/risky_copies.h"
#include "compiler/lower/vulkan/workarounds/risky_floats.h"
#include "compiler/lower/vulkan/workarounds/risky_integers.h"
#include "options/workarounds.h"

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
    if (isa<SIToFPInst, UIToFPInst>(instruction) && ir::isBool(instruction.getOperand(0))) {
      Type *type = instruction.getType();
      Constant *one = ConstantFP::get(type, isa<SIToFPInst>(instruction) ? -1.0 : 1.0);
      ReplaceInstWithInst(&instruction, SelectInst::Create(instruction.getOperand(0), one,
                                                           ConstantFP::getZero(type)));
    }
}

/// Emits a value that equals `operand`, given the unknown zero.
using Disguise = Value *(*)(IRBuilderBase & builder, const Use &operand, Value *zero);

/// The zero in every lane of an integer of the size of `value`.
Value *widen(IRBuilderBase &builder, Value *zero, const Value *value, bool isSigned) {
  Type *type = value->getType();
  zero = builder.CreateIntCast(zero, builder.getIntNTy(type->getScalarSizeInBits()), isSigned);
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return builder.CreateVectorSplat(vector->getNumElements(), zero);
  return zero;
}

/// Uses another operation than the operand's user, or a driver would regroup the two.
Value *mix(IRBuilderBase &builder, const User *user, Value *zero, Value *bits) {
  return Operator::getOpcode(user) == Instruction::Xor ? builder.CreateAdd(zero, bits)
                                                       : builder.CreateXor(zero, bits);
}

Value *hideLowBits(IRBuilderBase &builder, const Use &operand, Value *zero) {
  Value *mask = widen(builder, zero, operand, false);
  Value *bits = builder.CreateBitCast(operand, mask->getType());
  return builder.CreateBitCast(mix(builder, operand.getUser(), mask, bits), operand->getType());
}

Value *hideAllBits(IRBuilderBase &builder, const Use &operand, Value *zero) {
  return mix(builder, operand.getUser(), widen(builder, zero, operand, true), operand);
}

Value *varyByWorkItem(IRBuilderBase &builder, const Use &operand, Value *zero) {
  Value *index =
      ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, builder.getInt32Ty());
  return hideLowBits(builder, operand, builder.CreateAnd(index, zero));
}

void disguise(Module &module, Disguise emit, function_ref<bool(const Use &)> isAtRisk) {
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
          phi->setIncomingValueForBlock(source, emit(builder, operand, zero));
        } else {
          builder.SetInsertPoint(&instruction);
          operand = emit(builder, operand, zero);
        }
      }
  }
}

/// A workaround, and the test that finds its operands.
struct Pattern {
  target::WorkaroundId id;
  bool (*isAtRisk)(const Use &operand);
};

constexpr Pattern zeroPatterns[] = {
    {"disguise-signed-choices", isZeroAgainstOppositeOne},
    // The rest matter only where NaN or the sign of zero does.
    {"disguise-zero-operands", isZeroInArithmetic},
    {"disguise-negated-choices", isZeroAgainstOne},
    {"disguise-negated-choices", foldsIntoChoice},
};

constexpr Pattern integerPatterns[] = {
    {"disguise-overflow-tests", mayTestForOverflow},
    {"disguise-byte-swaps", isHalfOfByteSwap},
    {"disguise-narrow-signs", mayReadSignOfNegation},
    {"disguise-split-extensions", maySplitExtension},
    {"disguise-short-extremes", isExtremeOfShorts},
    {"disguise-long-multiples", scalesBySignBit},
    {"disguise-least-magnitudes", mayBeLeastMagnitude},
    {"disguise-stored-shifts", isStoredShiftCount},
    {"disguise-casts", isSignExtension},
    {"disguise-casts", isAtomicOperand},
};

void disguise(Module &module, Disguise emit, ArrayRef<Pattern> patterns,
              const Workarounds &workarounds) {
  const SmallVector<Pattern> wanted(make_filter_range(
      patterns, [&](const Pattern &pattern) { return target::applies(workarounds, pattern.id); }));
  disguise(module, emit, [&](const Use &operand) {
    return any_of(wanted, [&](const Pattern &pattern) { return pattern.isAtRisk(operand); });
  });
}

} // namespace

Value *emitUnknownZero(IRBuilderBase &builder, unsigned dimension) {
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups,
                                          FixedVectorType::get(builder.getInt32Ty(), 3));
  Value *one = builder.getInt32(1);
  return builder.CreateSub(
      builder.CreateBinaryIntrinsic(Intrinsic::umin,
                                    builder.CreateExtractElement(counts, dimension), one),
      one);
}

void disguiseZeros(Module &module, const MathOptions &math, const Workarounds &workarounds) {
  for (Function &function : module)
    chooseForConvertedBools(function);
  const bool isStrict = !math.finiteMathOnly || !math.noSignedZeros;
  const ArrayRef<Pattern> patterns = zeroPatterns;
  // A sign extension would later be disguised with itself, which gives a known zero.
  disguise(module, hideLowBits, isStrict ? patterns : patterns.take_front(), workarounds);
}

void disguiseCopies(Module &module, const Workarounds &workarounds) {
  if (target::applies(workarounds, "disguise-copies"))
    disguise(module, hideLowBits, RiskyCopies(module));
}

void disguiseIntegers(Module &module, const Workarounds &workarounds) {
  disguise(module, hideAllBits, integerPatterns, workarounds);
  if (target::applies(workarounds, "disguise-addresses"))
    disguise(module, varyByWorkItem,
             [](const Use &operand) { return isa<IntToPtrInst>(operand.getUser()); });
}

} // namespace clast::vulkan
