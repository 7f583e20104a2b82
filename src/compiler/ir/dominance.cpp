#include "compiler/ir/dominance.h"

#include "compiler/ir/matrices.h"
#include "compiler/ir/promote.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>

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
  SmallSetVector<Instruction *, 16> values;
  SmallVector<Use *> handles;
  for (Instruction &value : instructions(function))
    for (Use &use : value.uses()) {
      if (tree.dominates(&value, use))
        continue;
      const bool isHandle = value.getType()->isTargetExtTy() && !asMatrix(value.getType());
      if (isHandle && isa<CallInst>(value) && !isa<PHINode>(use.getUser()))
        handles.push_back(&use);
      else
        values.insert(&value);
    }
  for (Use *use : handles)
    copyHandle(*use);
  for (Instruction *value : values)
    DemoteRegToStack(*value);
  promoteVariables(function);
}

} // namespace clast::ir
