#include "compiler/ir/dominance.h"

#include "compiler/ir/matrices.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace clast::ir {
namespace {

/// A phi cannot hold an image or a sampler, so each use gets its own.
void copyHandle(Use &use) {
  Instruction *copy = cast<Instruction>(use.get())->clone();
  copy->insertBefore(cast<Instruction>(use.getUser())->getIterator());
  use = copy;
  for (Use &operand : copy->operands())
    if (isa<CallInst>(operand) && operand->getType()->isTargetExtTy())
      copyHandle(operand);
}

} // namespace

void restoreDominance(Function &function) {
  const DominatorTree tree(function);
  SmallVector<std::pair<Instruction *, SmallVector<Use *>>> broken;
  for (Instruction &value : instructions(function)) {
    SmallVector<Use *> uses;
    for (Use &use : value.uses())
      if (!tree.dominates(&value, use))
        uses.push_back(&use);
    if (!uses.empty())
      broken.emplace_back(&value, std::move(uses));
  }
  for (auto &[value, uses] : broken) {
    SSAUpdater updater;
    updater.Initialize(value->getType(), "");
    updater.AddAvailableValue(value->getParent(), value);
    const bool isHandle = value->getType()->isTargetExtTy() && !asMatrix(value->getType());
    for (Use *use : uses)
      if (isHandle && isa<CallInst>(value) && !isa<PHINode>(use->getUser()))
        copyHandle(*use);
      else
        updater.RewriteUse(*use);
  }
}

} // namespace clast::ir
