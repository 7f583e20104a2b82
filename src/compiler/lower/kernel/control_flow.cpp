#include "compiler/lower/kernel/kernel.h"

#include "compiler/ir/branches.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::kernel {
namespace {

void branchForHandles(Function &function) {
  SmallVector<SelectInst *> selects;
  for (Instruction &instruction : instructions(function))
    if (isa<SelectInst>(instruction) && instruction.getType()->isTargetExtTy())
      selects.push_back(cast<SelectInst>(&instruction));
  for (SelectInst *select : selects)
    ir::replaceWithBranch(*select);
}

/// SPIR-V's phi names a predecessor once, and some readers forget that LLVM's names each edge.
void joinRepeatedEdges(Function &function) {
  for (BasicBlock &block : function) {
    SmallDenseMap<BasicBlock *, unsigned> edges;
    for (BasicBlock *successor : to_vector(successors(&block)))
      if (++edges[successor] == 2 && isa<PHINode>(successor->front()))
        SplitBlockPredecessors(successor, &block, "");
  }
}

std::pair<spv::LoopControlMask, uint32_t> controlOf(const Loop &loop) {
  int count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count").value_or(0);
  if (count == 1 || getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable"))
    return {spv::LoopControlDontUnrollMask, 0};
  if (count > 1)
    return {spv::LoopControlPartialCountMask, count};
  bool unrolls = findOptionMDForLoop(&loop, "llvm.loop.unroll.enable") ||
                 findOptionMDForLoop(&loop, "llvm.loop.unroll.full");
  return {unrolls ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone, 0};
}

void findLoopControls(Function &function, ir::LoopControls &controls) {
  if (none_of(function, [](const BasicBlock &block) {
        return block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
      }))
    return;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    auto [mask, count] = controlOf(*loop);
    SmallVector<Loop::Edge> exits;
    loop->getExitEdges(exits);
    if (mask == spv::LoopControlMaskNone || exits.empty())
      continue;
    // No two loops may name the same merge block, and a header must end in a branch.
    BasicBlock *merge =
        SplitBlockPredecessors(exits[0].second, exits[0].first, "", &dominators, &loops);
    BasicBlock *header = loop->getHeader();
    if (!isa<BranchInst>(header->getTerminator()))
      SplitBlock(header, header->getTerminator(), &dominators, &loops);
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    controls[header] = {merge, latches[0], mask, count};
  }
}

} // namespace

ir::LoopControls orderControlFlow(Module &module) {
  ir::LoopControls controls;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    EliminateUnreachableBlocks(function);
    branchForHandles(function);
    joinRepeatedEdges(function);
    findLoopControls(function, controls);
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      if (block != &function.back())
        block->moveAfter(&function.back());
  }
  return controls;
}

} // namespace clast::kernel
