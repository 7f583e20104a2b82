#include "compiler/lower/vulkan/control_flow/polls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::vulkan {

bool readsSharedMemory(const Instruction &instruction) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

Instructions exitInputsOf(const Loop &loop, const DominatorTree &tree) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  Instructions found;
  auto add = [&](Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value); instruction && loop.contains(instruction))
      found.insert(instruction);
  };
  for (BasicBlock *exit : exits)
    add(exit->getTerminator());
  for (size_t next = 0; next < found.size(); ++next) {
    Instruction *instruction = found[next];
    for_each(instruction->operand_values(), add);
    // A phi depends on the branches to it.
    if (isa<PHINode>(instruction))
      add(tree[instruction->getParent()]->getIDom()->getBlock()->getTerminator());
  }
  return found;
}

} // namespace clast::vulkan
