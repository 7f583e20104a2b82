#include "compiler/lower/transforms/integer_forms.h"

#include "compiler/lower/transforms/majority.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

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

Value *asMask(Instruction &remainder) {
  const APInt *divisor = nullptr;
  if (!match(remainder.getOperand(1), m_Power2(divisor)))
    return nullptr;
  return IRBuilder<>(&remainder).CreateAnd(remainder.getOperand(0), *divisor - 1);
}

Value *preferredForm(Instruction &instruction) {
  switch (instruction.getOpcode()) {
  case Instruction::ZExt:
  case Instruction::SExt: return asWideOperation(cast<CastInst>(instruction));
  case Instruction::Select: return asMinimumOrMaximum(cast<SelectInst>(instruction));
  case Instruction::ICmp: return asNarrowComparison(cast<ICmpInst>(instruction));
  case Instruction::URem: return asMask(instruction);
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
