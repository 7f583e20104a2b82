#include "compiler/lower/vulkan/control_flow/spin_locks.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/transforms/loop_ties.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

using Instructions = SmallSetVector<Instruction *, 8>;

Value *addressOf(const Instruction &access) {
  return access.getOperand(isa<StoreInst>(access) ? 1 : 0)->stripPointerCasts();
}

/// Unoptimized code computes an address anew for each use.
bool lookAlike(const Value *left, const Value *right, unsigned depth = 8) {
  if (left == right)
    return true;
  const auto *first = dyn_cast<Instruction>(left);
  const auto *second = dyn_cast<Instruction>(right);
  return depth != 0 && first && second && !isa<PHINode, AllocaInst>(first) &&
         first->isSameOperationAs(second) &&
         all_of(zip(first->operand_values(), second->operand_values()), [&](auto operands) {
           return lookAlike(std::get<0>(operands), std::get<1>(operands), depth - 1);
         });
}

/// Adds all that the given instructions depend on within a loop, and a phi on the branches to it.
void addInputs(Instructions &found, const Loop &loop, const DominatorTree &tree) {
  auto add = [&](Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value); instruction && loop.contains(instruction))
      found.insert(instruction);
  };
  for (size_t next = 0; next < found.size(); ++next) {
    Instruction *instruction = found[next];
    for_each(instruction->operand_values(), add);
    if (isa<PHINode>(instruction))
      add(tree[instruction->getParent()]->getIDom()->getBlock()->getTerminator());
  }
}

bool readsSharedMemory(const Instruction &instruction) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

/// As in a sum by compare-exchange, which waits for nobody: it tries again with what it found.
bool isLockFree(Instruction &read, const Loop &loop) {
  auto *exchange = dyn_cast<AtomicCmpXchgInst>(&read);
  return exchange && !loop.isLoopInvariant(exchange->getCompareOperand()) &&
         !loop.isLoopInvariant(exchange->getNewValOperand());
}

/// The reads of shared memory that decide when a loop ends.
Instructions pollsOf(const Loop &loop, const DominatorTree &tree) {
  SmallVector<BasicBlock *> exits;
  loop.getExitingBlocks(exits);
  Instructions found;
  for (BasicBlock *exit : exits)
    found.insert(exit->getTerminator());
  addInputs(found, loop, tree);
  found.remove_if([](Instruction *input) { return !readsSharedMemory(*input); });
  return found;
}

/// These count on the work-items that have met again after the loop.
bool isCollective(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp &&
         (what->code == spv::OpControlBarrier || ir::usesSubgroups(instruction));
}

class ReleaseFinder {
public:
  ReleaseFinder(Function &function, const ir::FunctionSet &collectives)
      : collectives(collectives), tree(function), loops(tree) {}

  std::vector<transforms::LoopTie> find() {
    MapVector<const Loop *, Instructions> polls;
    for (const Loop *loop : loops.getLoopsInPreorder())
      allPolls.insert_range(polls[loop] = pollsOf(*loop, tree));
    std::vector<transforms::LoopTie> ties;
    for (const auto &[loop, reads] : polls) {
      if (reads.empty() ||
          any_of(reads, [&](Instruction *read) { return isLockFree(*read, *loop); }))
        continue;
      for (Instruction *release : releasesAfter(*loop, reads))
        if (!followsCollective(*release, *loop))
          ties.push_back({release, loop->getHeader()});
    }
    return ties;
  }

private:
  /// On each path from the loop, the first write to a location that it polls.
  SmallVector<Instruction *> releasesAfter(const Loop &loop, const Instructions &polls) const {
    auto releases = [&](Instruction &write) {
      return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(write) &&
             !allPolls.contains(&write) && any_of(polls, [&](const Instruction *poll) {
               return lookAlike(addressOf(*poll), addressOf(write));
             });
    };
    SmallVector<BasicBlock *> exits;
    loop.getExitBlocks(exits);
    SmallSetVector<BasicBlock *, 16> reached(from_range, exits);
    SmallVector<Instruction *> found;
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next];
      if (!tree.properlyDominates(loop.getHeader(), block))
        continue;
      if (auto release = find_if(*block, releases); release != block->end())
        found.push_back(&*release);
      else
        reached.insert_range(successors(block));
    }
    return found;
  }

  /// Whether a tie at `release` would bring a collective operation into the loop.
  bool followsCollective(Instruction &release, const Loop &loop) const {
    auto hasCollective = [&](BasicBlock *block, BasicBlock::iterator end) {
      return std::any_of(block->begin(), end, [&](const Instruction &instruction) {
        return isCollective(instruction) || collectives.contains(ir::definedCallee(instruction));
      });
    };
    SmallSetVector<BasicBlock *, 16> before(from_range, predecessors(release.getParent()));
    for (size_t next = 0; next < before.size(); ++next) {
      BasicBlock *block = before[next];
      if (loop.contains(block))
        continue;
      if (hasCollective(block, block->end()))
        return true;
      before.insert_range(predecessors(block));
    }
    return hasCollective(release.getParent(), release.getIterator());
  }

  const ir::FunctionSet &collectives;
  DominatorTree tree;
  LoopInfo loops;
  DenseSet<const Instruction *> allPolls;
};

} // namespace

void encloseCriticalSections(Module &module) {
  const ir::FunctionSet readers = ir::functionsReaching(module, readsSharedMemory);
  if (readers.empty())
    return;
  const ir::FunctionSet collectives = ir::functionsReaching(module, isCollective);
  for (Function *function : readers)
    transforms::tieToLoops(ReleaseFinder(*function, collectives).find(), /*forVulkan=*/true);
}

} // namespace clast::vulkan
