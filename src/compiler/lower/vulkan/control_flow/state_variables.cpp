#include "compiler/lower/vulkan/control_flow/state_variables.h"

#include "compiler/ir/variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr size_t manyEntries = 4;

/// The start or the end of a block. Variables are loaded only at the one and stored only at the
/// other, so two lives that share no point can share a variable.
using Point = PointerIntPair<const BasicBlock *, 1, bool>;
Point startOf(const BasicBlock *block) { return {block, false}; }
Point endOf(const BasicBlock *block) { return {block, true}; }

/// A phi uses its input at the end of the block that it comes from.
BasicBlock *blockOf(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use) : user->getParent();
}

class StateVariables {
public:
  /// No value of the cycle is alive at the start of `dominator`.
  explicit StateVariables(BasicBlock &dominator) : dominator(dominator) {}

  void share(const Cycle &cycle) {
    SmallVector<Instruction *> values;
    for (BasicBlock *block : cycle.blocks())
      for (Instruction &value : *block)
        if (value.getType()->isIntOrIntVectorTy() || value.getType()->isFPOrFPVectorTy())
          values.push_back(&value);
    for (Instruction *value : values)
      passOn(*value);
    for (Instruction *value : values)
      if (auto *phi = dyn_cast<PHINode>(value))
        replace(*phi);
  }

private:
  struct Variable {
    AllocaInst *place;
    DenseSet<Point> taken;
  };

  AllocaInst *variableFor(Type *type, ArrayRef<Point> life) {
    std::vector<Variable> &ofType = variables[type];
    auto found = find_if(ofType, [&](const Variable &variable) {
      return none_of(life, [&](Point point) { return variable.taken.contains(point); });
    });
    if (found == ofType.end()) {
      found = ofType.insert(found, {ir::createAlloca(*dominator.getParent(), type)});
      // Or it would seem alive all around the enclosing loops.
      IRBuilder<>(&dominator, dominator.getFirstNonPHIOrDbgOrAlloca())
          .CreateStore(UndefValue::get(type), found->place);
    }
    found->taken.insert_range(life);
    return found->place;
  }

  static Value *loadAtStart(BasicBlock *block, AllocaInst *variable) {
    return IRBuilder<>(block, block->getFirstNonPHIIt())
        .CreateLoad(variable->getAllocatedType(), variable);
  }

  /// Brings a value to its uses in other blocks.
  void passOn(Instruction &value) {
    BasicBlock *home = value.getParent();
    SmallVector<Use *> distant;
    SmallSetVector<const BasicBlock *, 8> entered;
    for (Use &use : value.uses())
      if (blockOf(use) != home) {
        distant.push_back(&use);
        entered.insert(blockOf(use));
      }
    if (distant.empty())
      return;
    SmallVector<Point> life;
    for (size_t next = 0; next < entered.size(); ++next) {
      life.push_back(startOf(entered[next]));
      for (const BasicBlock *source : predecessors(entered[next])) {
        life.push_back(endOf(source));
        if (source != home)
          entered.insert(source);
      }
    }
    AllocaInst *variable = variableFor(value.getType(), life);
    IRBuilder<>(home->getTerminator()).CreateStore(&value, variable);
    SmallDenseMap<BasicBlock *, Value *> loads;
    for (Use *use : distant) {
      Value *&load = loads[blockOf(*use)];
      if (!load)
        load = loadAtStart(blockOf(*use), variable);
      use->set(load);
    }
  }

  void replace(PHINode &phi) {
    SmallVector<Point> life{startOf(phi.getParent())};
    for (const BasicBlock *source : phi.blocks())
      life.push_back(endOf(source));
    AllocaInst *variable = variableFor(phi.getType(), life);
    for (auto [input, source] : zip(phi.incoming_values(), phi.blocks()))
      IRBuilder<>(source->getTerminator()).CreateStore(input, variable);
    phi.replaceAllUsesWith(loadAtStart(phi.getParent(), variable));
    phi.eraseFromParent();
  }

  BasicBlock &dominator;
  DenseMap<Type *, std::vector<Variable>> variables;
};

void findStateMachines(const Cycle &cycle, SmallVectorImpl<const Cycle *> &found) {
  if (cycle.getEntries().size() >= manyEntries)
    return found.push_back(&cycle);
  for (const Cycle *child : cycle.children())
    findStateMachines(*child, found);
}

/// Or the phis of all entries would be alive together, at the end of the switch that chooses one.
void separateWaysIn(const Cycle &cycle) {
  for (BasicBlock *entry : cycle.entries())
    for (BasicBlock *source : SmallSetVector<BasicBlock *, 4>(from_range, predecessors(entry)))
      if (!cycle.contains(source) && !source->getUniqueSuccessor())
        SplitBlockPredecessors(entry, {source}, "");
}

} // namespace

void shareStateVariables(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  SmallVector<const Cycle *> machines;
  for (const Cycle *cycle : cycles.toplevel_cycles())
    findStateMachines(*cycle, machines);
  if (machines.empty())
    return;
  for (const Cycle *machine : machines)
    separateWaysIn(*machine);
  const DominatorTree tree(function);
  for (const Cycle *machine : machines)
    StateVariables(*tree[machine->getHeader()]->getIDom()->getBlock()).share(*machine);
}

} // namespace clast::vulkan
