#include "compiler/lower/vulkan/control_flow/ssa_form.h"

#include "compiler/ir/promote.h"
#include "compiler/ir/variables.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Ends the life of the variable's value.
void clearBefore(BasicBlock::iterator position, AllocaInst *variable) {
  IRBuilder<> builder(position->getParent(), position);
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
  clearBefore(common->getFirstNonPHIOrDbgOrAlloca(), variable);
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

/// The stores that stand for phis' inputs. Phis that get one value from a switch share a variable
/// where they can: otherwise each case that is fallen into keeps one alive across all the others.
class PhiStores {
public:
  AllocaInst *sharedVariableFor(const PHINode &phi, ArrayRef<AllocaInst *> taken) const {
    for (auto [value, source] : zip(phi.incoming_values(), phi.blocks()))
      if (AllocaInst *variable = holders.lookup({source, value});
          variable && !is_contained(taken, variable) && fits(phi, variable))
        return variable;
    return nullptr;
  }

  /// A store ahead of a branch is harmless on its other edges: each edge to the block has one.
  void add(const PHINode &phi, AllocaInst *variable) {
    for (auto [value, source] : zip(phi.incoming_values(), phi.blocks())) {
      if (!stored.try_emplace({source, variable}, value).second)
        continue;
      IRBuilder<>(source->getTerminator()).CreateStore(value, variable);
      if (isa<SwitchInst>(source->getTerminator()))
        holders.try_emplace({source, value}, variable);
    }
  }

private:
  bool fits(const PHINode &phi, AllocaInst *variable) const {
    return all_of(phi.incoming_values(), [&](const Use &value) {
      return stored.lookup_or({phi.getIncomingBlock(value), variable}, value.get()) == value;
    });
  }

  DenseMap<std::pair<BasicBlock *, AllocaInst *>, Value *> stored;
  DenseMap<std::pair<BasicBlock *, Value *>, AllocaInst *> holders;
};

} // namespace

SuspendedPhis::SuspendedPhis(Function &function) : function(function) {
  DominatorTree tree(function);
  PhiStores stores;
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis()) {
      BlockVariables &entry = blocks[&block];
      entry.dominator = tree[&block]->getIDom()->getBlock();
      AllocaInst *variable = stores.sharedVariableFor(phi, entry.variables);
      entry.variables.push_back(variable ? variable : ir::createAlloca(function, phi.getType()));
      stores.add(phi, entry.variables.back());
    }
  for (BasicBlock &block : function) {
    if (!isa<PHINode>(block.front()))
      continue;
    BlockVariables &entry = blocks[&block];
    IRBuilder<> builder(&block, block.getFirstNonPHIIt());
    for (AllocaInst *variable : entry.variables) {
      entry.lastLoad = builder.CreateLoad(variable->getAllocatedType(), variable);
      block.front().replaceAllUsesWith(entry.lastLoad);
      block.front().eraseFromParent();
    }
  }
}

void SuspendedPhis::markRouted(BasicBlock *block) {
  auto found = blocks.find(block);
  if (found == blocks.end())
    return;
  // The dominator's own phis may share a variable, so they are read first.
  BasicBlock *dominator = found->second.dominator;
  auto own = blocks.find(dominator);
  for (AllocaInst *variable : found->second.variables)
    clearBefore(own == blocks.end() ? dominator->getFirstNonPHIOrDbgOrAlloca()
                                    : std::next(own->second.lastLoad->getIterator()),
                variable);
}

void SuspendedPhis::restore() {
  DominatorTree tree(function);
  repairDominance(function, tree);
  // The program's own variables are reached through Element, so they are not promotable.
  ir::promoteVariables(function);
}

} // namespace clast::vulkan
