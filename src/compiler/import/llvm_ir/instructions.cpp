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

void makePrivate(AllocaInst &variable) {
  IRBuilder<> builder(&variable);
  AllocaInst *moved = builder.CreateAlloca(variable.getAllocatedType(), 0, variable.getArraySize());
  moved->setAlignment(variable.getAlign());
  moved->takeName(&variable);
  for (User *user : make_early_inc_range(variable.users()))
    if (cast<Instruction>(user)->isLifetimeStartOrEnd())
      cast<Instruction>(user)->eraseFromParent();
  variable.replaceAllUsesWith(builder.CreateAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

} // namespace

void respellInstructions(Function &function) {
  SmallVector<Instruction *> tokens;
  SmallVector<AllocaInst *> misplaced;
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
    else if (auto *variable = dyn_cast<AllocaInst>(&instruction);
             variable && variable->getAddressSpace() != 0)
      misplaced.push_back(variable);
  }
  for (AllocaInst *variable : misplaced)
    makePrivate(*variable);
  for (Instruction *token : tokens)
    token->dropAllReferences();
  for (Instruction *token : tokens)
    token->eraseFromParent();
}

} // namespace clast::normalize
