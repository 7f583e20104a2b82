#include "compiler/lower/vulkan/control_flow/ssa_form.h"

#include "compiler/ir/matrices.h"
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
  return instruction.getType()->isPointerTy() ||
         (instruction.getType()->isTargetExtTy() && !ir::asMatrix(instruction.getType()));
}

using Blocks = SmallPtrSetImpl<const BasicBlock *>;

void repairUses(Instruction &value, ArrayRef<Use *> broken, const DominatorTree &tree,
                const Blocks &original) {
  if (isRematerialized(value)) {
    for (Use *use : broken) {
      Instruction *copy = value.clone();
      copy->insertBefore(cast<Instruction>(use->getUser())->getIterator());
      use->set(copy);
      for (Use &operand : copy->operands())
        if (auto *source = dyn_cast<Instruction>(operand);
            source && !tree.dominates(source, operand))
          repairUses(*source, {&operand}, tree, original);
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
  // A new block, such as a state machine's switch, may lie on the value's way to its uses. One that
  // dominated the value before cannot.
  while (!original.contains(common))
    common = tree[common]->getIDom()->getBlock();
  clearBefore(common->getFirstNonPHIOrDbgOrAlloca(), variable);
}

void repairDominance(Function &function, const DominatorTree &tree, const Blocks &original) {
  SmallVector<Use *> broken;
  for (Instruction &value : instructions(function)) {
    broken.clear();
    for (Use &use : value.uses())
      if (!tree.dominates(value.getParent(), cast<Instruction>(use.getUser())->getParent()))
        broken.push_back(&use);
    if (!broken.empty())
      repairUses(value, broken, tree, original);
  }
}

/// The stores that stand for phis' inputs. Control is bound for one block at a time, so the phis of
/// different blocks can share variables. Otherwise each block that is jumped to from afar would
/// keep its own alive across all the others.
class PhiStores {
public:
  /// How many of each type's shared variables one block has used or passed over.
  using Taken = SmallDenseMap<Type *, size_t>;

  AllocaInst *sharedVariableFor(PHINode &phi, Taken &taken) {
    SmallVectorImpl<AllocaInst *> &ofType = shared[phi.getType()];
    size_t &next = taken[phi.getType()];
    while (next < ofType.size() && !fits(phi, ofType[next]))
      ++next;
    if (next == ofType.size())
      ofType.push_back(ir::createAlloca(*phi.getFunction(), phi.getType()));
    return ofType[next++];
  }

  /// A store ahead of a branch is harmless on its other edges: each edge to the block has one.
  void add(const PHINode &phi, AllocaInst *variable) {
    for (auto [value, source] : zip(phi.incoming_values(), phi.blocks()))
      if (stored.try_emplace({source, variable}, value).second)
        IRBuilder<>(source->getTerminator()).CreateStore(value, variable);
  }

private:
  bool fits(const PHINode &phi, AllocaInst *variable) const {
    return all_of(phi.incoming_values(), [&](const Use &value) {
      return stored.lookup_or({phi.getIncomingBlock(value), variable}, value.get()) == value;
    });
  }

  DenseMap<std::pair<BasicBlock *, AllocaInst *>, Value *> stored;
  DenseMap<Type *, SmallVector<AllocaInst *>> shared;
};

} // namespace

SuspendedPhis::SuspendedPhis(Function &function)
    : function(function), original(from_range, make_pointer_range(function)) {
  DominatorTree tree(function);
  // A driver must be able to tell a loop's counters from the values that leave it, so a header has
  // variables of its own, unless there are so many that some may join a state machine.
  constexpr int manyLoops = 256;
  auto startsLoop = [&](const BasicBlock &block) {
    return any_of(predecessors(&block),
                  [&](const BasicBlock *source) { return tree.dominates(&block, source); });
  };
  const bool hasFewLoops = count_if(function, startsLoop) <= manyLoops;
  PhiStores stores;
  for (BasicBlock &block : function) {
    if (!isa<PHINode>(block.front()))
      continue;
    BlockVariables &entry = blocks[&block];
    entry.dominator = tree[&block]->getIDom()->getBlock();
    const bool hasOwn = hasFewLoops && startsLoop(block);
    PhiStores::Taken taken;
    for (PHINode &phi : block.phis()) {
      entry.variables.push_back(hasOwn ? ir::createAlloca(function, phi.getType())
                                       : stores.sharedVariableFor(phi, taken));
      stores.add(phi, entry.variables.back());
    }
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
  repairDominance(function, tree, original);
  // The program's own variables are reached through Element, so they are not promotable.
  ir::promoteVariables(function);
}

} // namespace clast::vulkan
