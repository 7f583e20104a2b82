#include "vulkan/control_flow/ssa_form.h"

#include "ir/variables.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Ends the life of the variable's value where the block starts.
void clearAtStart(BasicBlock *block, AllocaInst *variable) {
  IRBuilder<> builder(block, block->getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(UndefValue::get(variable->getAllocatedType()), variable);
}

/// SPIR-V cannot keep these in a phi, but the writer forms them anew at each use.
bool isRematerialized(const Instruction &instruction) {
  return instruction.getType()->isPointerTy() || instruction.getType()->isTargetExtTy();
}

void repairUses(Instruction &value, ArrayRef<Use *> broken, const DominatorTree &tree) {
  if (isRematerialized(value)) {
    for (Use *use : broken) {
      Instruction *copy = value.clone();
      copy->insertBefore(cast<Instruction>(use->getUser())->getIterator());
      use->set(copy);
      for (Use &operand : copy->operands())
        if (auto *source = dyn_cast<Instruction>(operand);
            source && !tree.dominates(source, operand))
          repairUses(*source, {&operand}, tree);
    }
    return;
  }
  AllocaInst *variable = ir::createAlloca(*value.getFunction(), value.getType());
  IRBuilder<> builder(value.getNextNode());
  builder.CreateStore(&value, variable);
  BasicBlock *common = value.getParent();
  for (Use *use : broken) {
    auto *user = cast<Instruction>(use->getUser());
    common = tree.findNearestCommonDominator(common, user->getParent());
    builder.SetInsertPoint(user);
    use->set(builder.CreateLoad(value.getType(), variable));
  }
  clearAtStart(common, variable);
}

void repairDominance(Function &function, const DominatorTree &tree) {
  SmallVector<Use *> broken;
  for (Instruction &value : instructions(function)) {
    broken.clear();
    for (Use &use : value.uses())
      if (!tree.dominates(value.getParent(), cast<Instruction>(use.getUser())->getParent()))
        broken.push_back(&use);
    if (!broken.empty())
      repairUses(value, broken, tree);
  }
}

} // namespace

SuspendedPhis::SuspendedPhis(Function &function) : function(function) {
  DominatorTree tree(function);
  IRBuilder<> builder(function.getContext());
  for (BasicBlock &block : function) {
    BasicBlock::iterator start = block.getFirstNonPHIIt();
    for (PHINode &phi : make_early_inc_range(block.phis())) {
      AllocaInst *variable = ir::createAlloca(function, phi.getType());
      BlockVariables &entry = blocks[&block];
      entry.dominator = tree[&block]->getIDom()->getBlock();
      entry.variables.push_back(variable);
      builder.SetInsertPoint(&block, start);
      LoadInst *load = builder.CreateLoad(phi.getType(), variable);
      // A store ahead of a branch is harmless on its other edges: each edge to the block has one.
      for (auto [value, source] : zip(phi.incoming_values(), phi.blocks())) {
        builder.SetInsertPoint(source->getTerminator());
        builder.CreateStore(value, variable);
      }
      phi.replaceAllUsesWith(load);
      start = std::next(load->getIterator());
    }
    while (isa<PHINode>(block.front()))
      block.front().eraseFromParent();
  }
}

void SuspendedPhis::markRouted(BasicBlock *block) {
  auto found = blocks.find(block);
  if (found == blocks.end())
    return;
  for (AllocaInst *variable : found->second.variables)
    clearAtStart(found->second.dominator, variable);
}

void SuspendedPhis::restore() {
  DominatorTree tree(function);
  repairDominance(function, tree);
  // The program's own variables are reached through Element, so they are not promotable.
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && isAllocaPromotable(variable))
      variables.push_back(variable);
  PromoteMemToReg(variables, tree);
}

} // namespace clast::vulkan
