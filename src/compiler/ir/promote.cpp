#include "compiler/ir/promote.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace clast::ir {
namespace {

/// As for a parameter, whose value is then known in every other block without a search.
void forwardOnlyStore(SmallVectorImpl<Instruction *> &accesses) {
  auto stores = make_filter_range(accesses, IsaPred<StoreInst>);
  if (!hasSingleElement(stores) || !(*stores.begin())->getParent()->isEntryBlock())
    return;
  Value *value = (*stores.begin())->getOperand(0);
  erase_if(accesses, [&](Instruction *access) {
    if (access->getParent()->isEntryBlock())
      return false;
    access->replaceAllUsesWith(value);
    access->eraseFromParent();
    return true;
  });
}

void promote(AllocaInst &variable) {
  SmallVector<Instruction *> accesses;
  SmallVector<Instruction *> markers;
  for (Use &use : variable.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    if (user->isLifetimeStartOrEnd())
      markers.push_back(user);
    else if (isa<LoadInst, StoreInst>(user) && use.getOperandNo() + 1 == user->getNumOperands() &&
             !user->isVolatile() && getLoadStoreType(user) == variable.getAllocatedType())
      accesses.push_back(user);
    else
      return;
  }
  forwardOnlyStore(accesses);
  SSAUpdater updater;
  LoadAndStorePromoter(SmallVector<const Instruction *>(accesses.begin(), accesses.end()), updater)
      .run(accesses);
  for (Instruction *marker : markers)
    marker->eraseFromParent();
  variable.eraseFromParent();
}

} // namespace

void promoteVariables(Function &function) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);
  for (AllocaInst *variable : variables)
    promote(*variable);
}

} // namespace clast::ir
