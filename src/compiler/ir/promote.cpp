#include "compiler/ir/promote.h"

#include "compiler/ir/frontiers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::ir {
namespace {

using Node = Frontiers::Node;
using Phis = std::vector<PHINode *>;

bool isPromotable(const AllocaInst &variable) {
  return all_of(variable.uses(), [&](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return user->isLifetimeStartOrEnd() ||
           (isa<LoadInst, StoreInst>(user) && use.getOperandNo() + 1 == user->getNumOperands() &&
            !user->isVolatile() && getLoadStoreType(user) == variable.getAllocatedType());
  });
}

/// Debug information follows the values that were stored.
void describeStores(AllocaInst &variable, ArrayRef<Instruction *> accesses) {
  for (DbgVariableRecord *declaration : findDVRDeclares(&variable)) {
    DIBuilder builder(*variable.getModule(), false);
    for (Instruction *store : make_filter_range(accesses, IsaPred<StoreInst>))
      ConvertDebugDeclareToDebugValue(declaration, cast<StoreInst>(store), builder);
    declaration->eraseFromParent();
  }
}

/// Replaces the loads of one variable. Phis are made only where a load leads to them.
class Promotion {
public:
  Promotion(Type *type, const DominatorTree &tree, Frontiers &frontiers, Phis &allPhis)
      : type(type), tree(tree), frontiers(frontiers), allPhis(allPhis) {}

  /// The accesses of each block must be in order.
  void run(ArrayRef<Instruction *> accesses) {
    for (Instruction *access : accesses)
      note(*access);
    if (firstLoads.empty())
      return;
    std::vector<Node> definitions(lastStores.keys().begin(), lastStores.keys().end());
    for (Node join : findJoins(definitions)) {
      phis[join] = nullptr;
      if (!lastStores.contains(join))
        definitions.push_back(join);
    }
    mapScopes(std::move(definitions));
    for (Instruction *load : firstLoads)
      load->replaceAllUsesWith(valueAtStart(tree[load->getParent()]));
    while (!unfilled.empty()) {
      PHINode *phi = unfilled.pop_back_val();
      for (BasicBlock *source : predecessors(phi->getParent()))
        phi->addIncoming(valueAtEnd(tree[source]), source);
    }
  }

private:
  void note(Instruction &access) {
    Node block = tree[access.getParent()];
    if (isa<StoreInst>(access)) {
      if (block)
        lastStores[block] = &access;
    } else if (!block) {
      access.replaceAllUsesWith(PoisonValue::get(type));
    } else if (const Instruction *store = lastStores.lookup(block)) {
      access.replaceAllUsesWith(store->getOperand(0));
    } else {
      firstLoads.push_back(&access);
    }
  }

  /// The blocks at whose start the variable is live, unless they have more than `mostEdges`.
  std::optional<SmallVector<BasicBlock *, 16>> findLiveBlocks(size_t mostEdges) const {
    SmallSetVector<BasicBlock *, 16> live;
    for (Instruction *load : firstLoads)
      live.insert(load->getParent());
    for (size_t next = 0; next < live.size(); ++next)
      for (BasicBlock *source : predecessors(live[next])) {
        if (mostEdges-- == 0)
          return std::nullopt;
        if (tree[source] && !lastStores.contains(tree[source]))
          live.insert(source);
      }
    return live.takeVector();
  }

  /// A variable may have a short life and far frontiers, or the reverse, so both are tried in turn.
  std::vector<Node> findJoins(ArrayRef<Node> stores) const {
    for (size_t effort = 16 + 4 * stores.size();; effort *= 4) {
      if (std::optional<std::vector<Node>> joins = frontiers.of(stores, effort))
        return std::move(*joins);
      if (const auto live = findLiveBlocks(effort))
        return *Frontiers(tree, *live).of(stores);
    }
  }

  void mapScopes(std::vector<Node> definitions) {
    std::ranges::sort(definitions, {}, &DomTreeNode::getDFSNumIn);
    SmallVector<Node> open = {nullptr};
    auto closeBefore = [&](unsigned position) {
      while (open.back() && open.back()->getDFSNumOut() < position) {
        const unsigned end = open.pop_back_val()->getDFSNumOut();
        scopes.push_back({end, open.back()});
      }
    };
    for (Node definition : definitions) {
      closeBefore(definition->getDFSNumIn());
      open.push_back(definition);
      scopes.push_back({definition->getDFSNumIn(), definition});
    }
    closeBefore(UINT_MAX);
  }

  Value *valueAtStart(Node block) {
    auto found = phis.find(block);
    if (found == phis.end())
      return valueAtEnd(block->getIDom());
    if (!found->second) {
      found->second = PHINode::Create(type, 2, "", block->getBlock()->begin());
      unfilled.push_back(found->second);
      allPhis.push_back(found->second);
    }
    return found->second;
  }

  Value *valueAtEnd(Node block) {
    Node definition =
        block ? std::prev(std::ranges::upper_bound(scopes, block->getDFSNumIn(), {}, &Scope::start))
                    ->definition
              : nullptr;
    if (!definition)
      return UndefValue::get(type);
    const Instruction *store = lastStores.lookup(definition);
    return store ? store->getOperand(0) : valueAtStart(definition);
  }

  /// From a DFS number on, the nearest dominator that has a store or a phi.
  struct Scope {
    unsigned start = 0;
    Node definition = nullptr;
  };

  Type *type;
  const DominatorTree &tree;
  Frontiers &frontiers;
  Phis &allPhis;
  SmallMapVector<Node, const Instruction *, 4> lastStores;
  /// Those that no store precedes in their block.
  SmallVector<Instruction *> firstLoads;
  SmallDenseMap<Node, PHINode *> phis;
  SmallVector<PHINode *> unfilled;
  SmallVector<Scope> scopes = {Scope()};
};

void removePhisOfOneValue(Phis phis, const DominatorTree &tree) {
  // Dominators first, so that uses do not move along a chain of such phis.
  std::ranges::sort(phis, [&](const PHINode *left, const PHINode *right) {
    return tree[left->getParent()]->getDFSNumIn() > tree[right->getParent()]->getDFSNumIn();
  });
  SetVector<PHINode *> pending(from_range, phis);
  while (!pending.empty()) {
    PHINode *phi = pending.pop_back_val();
    Value *only = phi->hasConstantValue();
    if (!only)
      continue;
    for (User *user : phi->users())
      if (auto *other = dyn_cast<PHINode>(user); other && other != phi)
        pending.insert(other);
    phi->replaceAllUsesWith(only);
    phi->eraseFromParent();
  }
}

} // namespace

bool promoteVariables(Function &function, size_t mostPhiInputs) {
  MapVector<Value *, SmallVector<Instruction *, 4>> accesses;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction); variable && isPromotable(*variable))
      accesses.try_emplace(variable);
  if (accesses.empty())
    return true;
  for (Instruction &instruction : instructions(function))
    if (Value *pointer = getLoadStorePointerOperand(&instruction))
      if (auto *found = accesses.find(pointer); found != accesses.end())
        found->second.push_back(&instruction);

  const DominatorTree tree(function);
  tree.updateDFSNumbers();
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock &block : function)
    if (tree[&block])
      blocks.push_back(&block);
  Frontiers frontiers(tree, blocks);
  Phis phis;
  size_t phiInputs = 0;
  bool promotedAll = true;
  for (auto &[value, ofVariable] : accesses) {
    auto *variable = cast<AllocaInst>(value);
    const Type *type = variable->getAllocatedType();
    if (phiInputs > mostPhiInputs && (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) &&
        count_if(ofVariable, IsaPred<StoreInst>) > 1) {
      promotedAll = false;
      continue;
    }
    const size_t earlierPhis = phis.size();
    describeStores(*variable, ofVariable);
    Promotion(variable->getAllocatedType(), tree, frontiers, phis).run(ofVariable);
    for (const PHINode *phi : drop_begin(phis, earlierPhis))
      phiInputs += phi->getNumIncomingValues();
    while (!variable->use_empty())
      variable->user_back()->eraseFromParent();
    variable->eraseFromParent();
  }
  removePhisOfOneValue(std::move(phis), tree);
  return promotedAll;
}

} // namespace clast::ir
