#include "compiler/lower/vulkan/control_flow/locks.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/vulkan/control_flow/polls.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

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

/// As in a sum by compare-exchange, which waits for nobody: it tries again with what it found.
bool isLockFree(Instruction &read, const Loop &loop) {
  auto *exchange = dyn_cast<AtomicCmpXchgInst>(&read);
  return exchange && !loop.isLoopInvariant(exchange->getCompareOperand()) &&
         !loop.isLoopInvariant(exchange->getNewValOperand());
}

/// A load, or an atomic operation that stands for one.
bool onlyReads(const Instruction *access) {
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(access))
    return exchange->getCompareOperand() == exchange->getNewValOperand();
  const auto *update = dyn_cast<AtomicRMWInst>(access);
  if (!update)
    return isa<LoadInst>(access);
  const auto *operand = dyn_cast<Constant>(update->getValOperand());
  return operand && operand->isNullValue() &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Or}, update->getOperation());
}

/// Whether it has the form of an attempt to take a lock.
bool mayTakeLock(const Instruction &access) {
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  return !access.use_empty() && !onlyReads(&access) &&
         (update ? is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or}, update->getOperation())
                 : isa<AtomicCmpXchgInst>(access));
}

bool isWrite(const Instruction &access) {
  return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access);
}

/// The reads of shared memory that decide when a loop ends.
Instructions pollsOf(const Loop &loop, const DominatorTree &tree) {
  Instructions found = exitInputsOf(loop, tree);
  found.remove_if([](Instruction *input) { return !readsSharedMemory(*input); });
  return found;
}

class LockFinder {
public:
  LockFinder(const DominatorTree &tree, const LoopInfo &loops, const ir::FunctionSet &collectives,
             unsigned reach)
      : tree(tree), loops(loops), collectives(collectives), reach(reach) {}

  std::vector<Lock> find() {
    for (const Loop *loop : loops.getLoopsInPreorder())
      allPolls.insert_range(pollsByLoop[loop] = pollsOf(*loop, tree));
    std::vector<Lock> locks;
    for (const auto &[loop, polls] : pollsByLoop)
      if (!polls.empty())
        locks.push_back(describe(*loop, polls));
    return locks;
  }

private:
  Lock describe(const Loop &loop, const Instructions &polls) const {
    auto isPolled = [&](const Instruction &access) {
      return any_of(polls, [&](const Instruction *poll) {
        return lookAlike(addressOf(*poll), addressOf(access));
      });
    };
    // In a queue, each work-item polls a location of its own and releases the next one's.
    auto isBesidePolled = [&](const Instruction &access) {
      return access.isAtomic() && any_of(polls, [&](Instruction *poll) {
               return !isLockFree(*poll, loop) && getUnderlyingObject(addressOf(*poll)) ==
                                                      getUnderlyingObject(addressOf(access));
             });
    };
    Lock lock = {&loop, {}, loop.getHeader()};
    addWritesAfter(lock, isPolled);
    if (lock.releases.empty())
      addWritesAfter(lock, isBesidePolled);
    else if (all_of(polls, onlyReads))
      addReleasesOfAttempts(lock, isPolled);
    return lock;
  }

  /// The innermost loop around `block`, unless that is or holds `loop`.
  const Loop *loopBeside(const BasicBlock *block, const Loop &loop) const {
    const Loop *other = loops.getLoopFor(block);
    return other && !other->contains(&loop) ? other : nullptr;
  }

  /// An attempt to take the lock that comes before the loop, with no release in between.
  Instruction *firstAttempt(const Loop &loop, ir::InstructionTest isPolled) const {
    for (auto *node = tree[loop.getHeader()]->getIDom(); node; node = node->getIDom())
      for (Instruction &write : reverse(*node->getBlock()))
        if (isWrite(write) && !onlyReads(&write) && isPolled(write))
          return mayTakeLock(write) && !loopBeside(write.getParent(), loop) ? &write : nullptr;
    return nullptr;
  }

  /// On each path from the loop, or past it from an attempt, the first write that passes the test.
  void addWritesAfter(Lock &lock, ir::InstructionTest test) const {
    const Loop &loop = *lock.loop;
    auto releases = [&](const Instruction &write) {
      return isWrite(write) && !allPolls.contains(&write) && test(write);
    };
    // A loop that holds its own release has no claim on that of the next loop to take the lock.
    const bool isComplete =
        any_of(loop.blocks(), [&](BasicBlock *block) { return any_of(*block, releases); });
    auto takesAgain = [&](const Instruction &read) {
      return isComplete && allPolls.contains(&read) && test(read);
    };
    SmallVector<BasicBlock *> blocks;
    loop.getExitBlocks(blocks);
    Instruction *attempt = firstAttempt(loop, test);
    BasicBlock *first = attempt ? attempt->getParent() : loop.getHeader();
    if (attempt)
      append_range(blocks, successors(first));
    SmallVector<Instruction *> points;
    for (BasicBlock *block : blocks)
      points.push_back(&block->front());
    addFirstOnEachPath(lock, first, points, releases, takesAgain);
  }

  /// After a loop that only waits, the first write may be the one that takes the lock. With that in
  /// the loop, the release has to be there too.
  void addReleasesOfAttempts(Lock &lock, ir::InstructionTest isPolled) const {
    SmallVector<Instruction *> points;
    for (Instruction *write : lock.releases)
      if (mayTakeLock(*write))
        points.push_back(write->getNextNode());
    auto releases = [&](const Instruction &write) { return isWrite(write) && isPolled(write); };
    // That may wait for work-items that are still in this loop.
    auto waitsAgain = [&](const Instruction &instruction) {
      return isInOtherWait(instruction.getParent(), *lock.loop);
    };
    addFirstOnEachPath(lock, lock.start, points, releases, waitsAgain);
  }

  /// Adds the first instructions from `points` on that are wanted and can join the loop. Where a
  /// longer search would be in vain, it keeps to the blocks that `first` dominates.
  void addFirstOnEachPath(Lock &lock, const BasicBlock *first, ArrayRef<Instruction *> points,
                          ir::InstructionTest isWanted, ir::InstructionTest endsPath) const {
    const Loop &loop = *lock.loop;
    SmallSetVector<Instruction *, 16> reached(from_range, points);
    SmallPtrSet<const BasicBlock *, 16> passed;
    SmallSetVector<Instruction *, 4> found;
    const bool waitsForNobody = any_of(pollsByLoop.find(&loop)->second,
                                       [&](Instruction *poll) { return isLockFree(*poll, loop); });
    unsigned otherWaits = 0;
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next]->getParent();
      const bool keepsNear = waitsForNobody || otherWaits >= reach;
      if (loop.contains(block) || (keepsNear && !tree.properlyDominates(first, block)))
        continue;
      otherWaits += loops.isLoopHeader(block) && isInOtherWait(block, loop);
      auto last = std::find_if(reached[next]->getIterator(), block->end(), [&](Instruction &one) {
        return endsPath(one) || isWanted(one) || meets(one);
      });
      if (last == block->end()) {
        passed.insert(block);
        for (BasicBlock *successor : successors(block))
          reached.insert(&successor->front());
      } else if (!endsPath(*last) && isWanted(*last)) {
        found.insert(&*last);
      }
    }
    for (Instruction *release : found)
      if (BasicBlock *start = startOf(loop, *release, passed)) {
        lock.releases.push_back(release);
        lock.start = tree.findNearestCommonDominator(lock.start, start);
      }
  }

  /// Null if joining the two would bring a collective operation into a loop. A work-item may hold
  /// the lock in the `held` blocks.
  BasicBlock *startOf(const Loop &loop, Instruction &release,
                      const SmallPtrSetImpl<const BasicBlock *> &held) const {
    auto outsideOtherLoops = [&](BasicBlock *block) {
      while (loopBeside(block, loop))
        block = above(block);
      return block;
    };
    BasicBlock *header = loop.getHeader();
    BasicBlock *start =
        outsideOtherLoops(tree.findNearestCommonDominator(header, above(release.getParent())));
    if (start == header)
      return followsCollective(release, loop.getBlocks()) ? nullptr : start;
    if (followsCollective(release, start) || followsCollective(*header->getTerminator(), start))
      return nullptr;
    // To come by the start again, a work-item would have to leave the loop that is made there.
    while (held.contains(start)) {
      BasicBlock *earlier = outsideOtherLoops(above(start));
      if (followsCollective(*start->getTerminator(), earlier))
        break;
      start = earlier;
    }
    return start;
  }

  bool isInOtherWait(const BasicBlock *block, const Loop &loop) const {
    const Loop *other = loopBeside(block, loop);
    return other && !pollsByLoop.find(other)->second.empty();
  }

  BasicBlock *above(const BasicBlock *block) const { return tree[block]->getIDom()->getBlock(); }

  bool meets(const Instruction &instruction) const {
    return isCollective(instruction) || collectives.contains(ir::definedCallee(instruction));
  }

  /// Whether there is one on some way from the end of one of `starts` to `end`.
  bool followsCollective(Instruction &end, ArrayRef<BasicBlock *> starts) const {
    auto collects = [&](const Instruction &instruction) { return meets(instruction); };
    df_iterator_default_set<BasicBlock *> seen;
    seen.insert(starts.begin(), starts.end());
    for (BasicBlock *last : predecessors(end.getParent()))
      for (const BasicBlock *block : inverse_depth_first_ext(last, seen))
        if (any_of(*block, collects))
          return true;
    return std::any_of(end.getParent()->begin(), end.getIterator(), collects);
  }

  const DominatorTree &tree;
  const LoopInfo &loops;
  const ir::FunctionSet &collectives;
  unsigned reach;
  MapVector<const Loop *, Instructions> pollsByLoop;
  DenseSet<const Instruction *> allPolls;
};

} // namespace

bool isCollective(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp &&
         (what->code == spv::OpControlBarrier || ir::usesSubgroups(instruction));
}

std::vector<Lock> findLocks(const DominatorTree &tree, const LoopInfo &loops,
                            const ir::FunctionSet &collectives, unsigned reach) {
  return LockFinder(tree, loops, collectives, reach).find();
}

} // namespace clast::vulkan
