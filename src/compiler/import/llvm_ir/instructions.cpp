#include "compiler/import/llvm_ir/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::normalize {
namespace {

void storeAsBytes(StoreInst &store) {
  constexpr uint64_t largeSize = 4096;
  Value *value = store.getValueOperand();
  if (!value->getType()->isAggregateType() || value->getType()->isScalableTy())
    return;
  const uint64_t size = store.getDataLayout().getTypeStoreSize(value->getType());
  if (size < largeSize)
    return;
  IRBuilder<> builder(&store);
  if (isa<ConstantAggregateZero, UndefValue>(value)) {
    builder.CreateMemSet(store.getPointerOperand(), builder.getInt8(0), size, store.getAlign(),
                         store.isVolatile());
    store.eraseFromParent();
  } else if (auto *load = dyn_cast<LoadInst>(value);
             load && load->hasOneUse() && load->getNextNode() == &store) {
    builder.CreateMemMove(store.getPointerOperand(), store.getAlign(), load->getPointerOperand(),
                          load->getAlign(), size, store.isVolatile() || load->isVolatile());
    store.eraseFromParent();
    load->eraseFromParent();
  }
}

} // namespace

void respellInstructions(Function &function) {
  SmallVector<Instruction *> tokens;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (isa<ConvergenceControlInst>(instruction))
      tokens.push_back(&instruction);
    else if (call && call->getConvergenceControlToken())
      ReplaceInstWithInst(call,
                          CallBase::removeOperandBundle(call, LLVMContext::OB_convergencectrl));
    else if (isa<PtrToAddrInst>(instruction))
      ReplaceInstWithInst(&instruction,
                          new PtrToIntInst(instruction.getOperand(0), instruction.getType()));
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      storeAsBytes(*store);
  }
  for (Instruction *token : tokens)
    token->dropAllReferences();
  for (Instruction *token : tokens)
    token->eraseFromParent();
}

} // namespace clast::normalize
