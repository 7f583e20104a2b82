#include "transforms/integer_forms.h"

#include "transforms/majority.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::transforms {
namespace {

Value *asWideOperation(CastInst &extension) {
  auto *narrowed = dyn_cast<TruncInst>(extension.getOperand(0));
  unsigned bits = narrowed ? narrowed->getType()->getScalarSizeInBits() : 0;
  if (bits != 8 && bits != 16)
    return nullptr;
  IRBuilder<> builder(&extension);
  Value *wide = builder.CreateZExtOrTrunc(narrowed->getOperand(0), extension.getType());
  unsigned excess = wide->getType()->getScalarSizeInBits() - bits;
  return isa<ZExtInst>(extension) ? builder.CreateAnd(wide, maxUIntN(bits))
                                  : builder.CreateAShr(builder.CreateShl(wide, excess), excess);
}

Value *asMinimumOrMaximum(SelectInst &select) {
  if (!select.getType()->isIntOrIntVectorTy() || select.getType()->isIntOrIntVectorTy(1))
    return nullptr;
  Value *left = nullptr;
  Value *right = nullptr;
  SelectPatternFlavor flavor = matchSelectPattern(&select, left, right).Flavor;
  if (!is_contained({SPF_SMIN, SPF_SMAX, SPF_UMIN, SPF_UMAX}, flavor))
    return nullptr;
  return IRBuilder<>(&select).CreateBinaryIntrinsic(getMinMaxIntrinsic(flavor), left, right);
}

Value *asNarrowComparison(ICmpInst &comparison) {
  for (unsigned side : {0, 1}) {
    Value *narrow = nullptr;
    const APInt *bound = nullptr;
    if (!match(comparison.getOperand(side), m_SExt(m_Value(narrow))) ||
        !match(comparison.getOperand(1 - side), m_APInt(bound)))
      continue;
    unsigned bits = narrow->getType()->getScalarSizeInBits();
    if (bits != 32 || !bound->isSignedIntN(bits))
      return nullptr;
    return IRBuilder<>(&comparison)
        .CreateICmp(side == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate(),
                    narrow, ConstantInt::get(narrow->getType(), bound->trunc(bits)));
  }
  return nullptr;
}

/// The bit, if a value has only one that may be set.
std::optional<APInt> onlyBitOf(const Value *value, const DataLayout &layout) {
  APInt bits = computeKnownBits(value, layout).getMaxValue();
  return bits.isPowerOf2() && !isa<Constant>(value) ? std::optional(bits) : std::nullopt;
}

Value *productAsSelection(BinaryOperator &product) {
  for (unsigned side : {0, 1}) {
    Value *factor = product.getOperand(side);
    Value *other = product.getOperand(1 - side);
    std::optional<APInt> bit =
        match(other, m_Power2()) ? std::nullopt : onlyBitOf(factor, product.getDataLayout());
    if (!bit)
      continue;
    IRBuilder<> builder(&product);
    Value *ifSet = bit->isOne() ? other : builder.CreateShl(other, bit->logBase2());
    return builder.CreateSelect(builder.CreateIsNotNull(factor), ifSet,
                                Constant::getNullValue(product.getType()));
  }
  return nullptr;
}

Value *conversionAsSelection(CastInst &conversion) {
  Value *integer = conversion.getOperand(0);
  if (integer->getType()->isIntOrIntVectorTy(1) ||
      onlyBitOf(integer, conversion.getDataLayout()).value_or(APInt()) != 1)
    return nullptr;
  IRBuilder<> builder(&conversion);
  return builder.CreateSelect(builder.CreateIsNotNull(integer),
                              ConstantFP::get(conversion.getType(), 1),
                              ConstantFP::getZero(conversion.getType()));
}

Value *preferredForm(Instruction &instruction) {
  switch (instruction.getOpcode()) {
  case Instruction::ZExt:
  case Instruction::SExt: return asWideOperation(cast<CastInst>(instruction));
  case Instruction::Select: return asMinimumOrMaximum(cast<SelectInst>(instruction));
  case Instruction::ICmp: return asNarrowComparison(cast<ICmpInst>(instruction));
  case Instruction::Mul: return productAsSelection(cast<BinaryOperator>(instruction));
  case Instruction::UIToFP:
  case Instruction::SIToFP: return conversionAsSelection(cast<CastInst>(instruction));
  default: return instruction.isBitwiseLogicOp() ? asPlainMajority(instruction) : nullptr;
  }
}

} // namespace

void normalizeIntegerForms(Function &function) {
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (Value *replacement = preferredForm(instruction))
        instruction.replaceAllUsesWith(replacement);
}

} // namespace clast::transforms
