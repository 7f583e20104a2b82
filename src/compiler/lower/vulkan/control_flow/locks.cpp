#include "compiler/lower/vulkan/control_flow/locks.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/vulkan/control_flow/polls.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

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

/// Whether a branch may single out one work-item, as `if (lane == 0)` does. That one then takes a
/// lock for its whole subgroup, which must not run ahead.
bool mayPickLeader(const Instruction &branch) {
  SmallSetVector<const Value *, 8> inputs(from_range, branch.operand_values());
  for (size_t next = 0; next < inputs.size(); ++next) {
    if (isa<llvm::Argument>(inputs[next]) && !ir::isKernel(*branch.getFunction()))
      return true;
    const auto *input = dyn_cast<Instruction>(inputs[next]);
    if (!input)
      continue;
    if (isa<CallInst>(input) && !isa<IntrinsicInst>(input)) {
      const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(*input);
      if (!what || what->primitive != ir::Primitive::WorkItem ||
          is_contained({ir::WorkItem::GlobalId, ir::WorkItem::LocalId}, ir::WorkItem(what->code)))
        return true;
    }
    const auto *test = dyn_cast<ICmpInst>(input);
    const bool testsRange =
        test && test->isRelational() && none_of(test->operands(), IsaPred<Constant>);
    if (!testsRange && !input->mayReadFromMemory())
      inputs.insert_range(input->operand_values());
  }
  return false;
}

/// Whether a way leads from `start` to `release` on which no lock is taken.
bool skipsAttempts(const BasicBlock *start, const Instruction &release) {
  SmallSetVector<const BasicBlock *, 16> before(from_range, predecessors(release.getParent()));
  for (size_t next = 0; next < before.size() && !before.contains(start); ++next)
    if (none_of(*before[next], mayTakeLock))
      before.insert_range(predecessors(before[next]));
  return before.contains(start);
}

/// A lock, and where its releases are looked for.
struct Search {
  Lock lock;
  /// The first block that reads the lock: the header, or one with an attempt or a test before it.
  BasicBlock *first = nullptr;
  /// The block in which work-items start to take the lock. Null unless an atomic exchange shows
  /// that it is one; only then are blocks searched that `first` does not dominate.
  const BasicBlock *taking = nullptr;
};

class LockFinder {
public:
  LockFinder(const DominatorTree &tree, const LoopInfo &loops, const ir::FunctionSet &collectives,
             unsigned waitsToPass)
      : tree(tree), loops(loops), collectives(collectives), waitsToPass(waitsToPass) {}

  std::vector<Lock> find() {
    for (const Loop *loop : loops.getLoopsInPreorder())
      allPolls.insert_range(pollsByLoop[loop] = pollsOf(*loop, tree));
    std::vector<Lock> locks;
    for (const auto &[loop, polls] : pollsByLoop)
      if (!polls.empty())
        if (Lock lock = describe(*loop, polls); waits(*loop) || !lock.releases.empty())
          locks.push_back(std::move(lock));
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
    Search search = {{&loop, {}, loop.getHeader()}};
    search.lock.holdsCollective =
        any_of(loop.blocks(), [&](BasicBlock *block) { return meetsIn(*block); });
    BasicBlock *attempt = firstAttempt(loop, isPolled);
    search.first = attempt ? attempt : firstTest(loop, isPolled);
    if (waits(loop))
      search.taking = attempt ? attempt : retryingLoop(loop, isPolled);
    addWritesAfter(search, isPolled);
    if (search.lock.releases.empty()) {
      search.taking = nullptr;
      addWritesAfter(search, isBesidePolled);
    } else if (all_of(polls, onlyReads)) {
      addReleasesOfAttempts(search, isPolled);
    }
    return std::move(search.lock);
  }

  bool waits(const Loop &loop) const {
    const Instructions &polls = pollsByLoop.find(&loop)->second;
    return !polls.empty() &&
           none_of(polls, [&](Instruction *poll) { return isLockFree(*poll, loop); });
  }

  /// The block of an attempt to take the lock before the loop, with no release in between.
  BasicBlock *firstAttempt(const Loop &loop, ir::InstructionTest isPolled) const {
    for (auto *node = tree[loop.getHeader()]->getIDom(); node; node = node->getIDom())
      for (Instruction &write : reverse(*node->getBlock()))
        if (isWrite(write) && !onlyReads(&write) && isPolled(write))
          return mayTakeLock(write) && !loopBeside(write.getParent(), loop) ? write.getParent()
                                                                            : nullptr;
    return nullptr;
  }

  /// The block with a copy of the loop's test, which rotating it leaves; else the header.
  BasicBlock *firstTest(const Loop &loop, ir::InstructionTest isPolled) const {
    BasicBlock *before = loop.getLoopPredecessor();
    if (before && before->getSingleSuccessor())
      before = before->getSinglePredecessor();
    auto tests = [&](const Instruction &read) {
      return readsSharedMemory(read) && !read.use_empty() && isPolled(read);
    };
    return before && !loopBeside(before, loop) && any_of(*before, tests) ? before
                                                                         : loop.getHeader();
  }

  /// The header of this loop or of one around it, if that ends when an attempt succeeds.
  BasicBlock *retryingLoop(const Loop &loop, ir::InstructionTest isPolled) const {
    for (const Loop *outer = &loop; outer; outer = outer->getParentLoop())
      for (const Instruction *poll : pollsByLoop.find(outer)->second)
        if (mayTakeLock(*poll) && isPolled(*poll))
          return outer->getHeader();
    return nullptr;
  }

  /// On each path from the loop, or past it from an attempt, the first write that passes the test.
  void addWritesAfter(Search &search, ir::InstructionTest test) const {
    const Loop &loop = *search.lock.loop;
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
    if (search.first != loop.getHeader() && any_of(*search.first, mayTakeLock))
      append_range(blocks, successors(search.first));
    SmallVector<Instruction *> points;
    for (BasicBlock *block : blocks)
      points.push_back(&block->front());
    addFirstOnEachPath(search, points, releases, takesAgain);
  }

  /// After a loop that only waits, the first write may be the one that takes the lock. With that in
  /// the loop, the release has to be there too.
  void addReleasesOfAttempts(Search &search, ir::InstructionTest isPolled) const {
    SmallVector<Instruction *> points;
    for (Instruction *write : search.lock.releases)
      if (mayTakeLock(*write))
        points.push_back(write->getNextNode());
    auto releases = [&](const Instruction &write) { return isWrite(write) && isPolled(write); };
    // That may wait for work-items that are still in this loop.
    auto waitsAgain = [&](const Instruction &instruction) {
      const Loop *other = loopBeside(instruction.getParent(), *search.lock.loop);
      return other && waits(*other);
    };
    addFirstOnEachPath(search, points, releases, waitsAgain);
  }

  /// Adds the first instructions from `points` on that are wanted and can join the loop.
  void addFirstOnEachPath(Search &search, ArrayRef<Instruction *> points,
                          ir::InstructionTest isWanted, ir::InstructionTest endsPath) const {
    const Loop &loop = *search.lock.loop;
    SmallSetVector<Instruction *, 16> reached(from_range, points);
    SmallSetVector<Instruction *, 4> found;
    unsigned waitsPassed = 0;
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next]->getParent();
      const bool goesFar = search.taking && waitsPassed < waitsToPass;
      if (loop.contains(block) || !(goesFar || tree.properlyDominates(search.first, block)))
        continue;
      if (const Loop *other = loopBeside(block, loop))
        waitsPassed += block == other->getHeader() && waits(*other);
      auto last = std::find_if(reached[next]->getIterator(), block->end(), [&](Instruction &one) {
        return endsPath(one) || isWanted(one) || meets(one);
      });
      if (last == block->end())
        for (BasicBlock *successor : successors(block))
          reached.insert(&successor->front());
      else if (!endsPath(*last) && isWanted(*last))
        found.insert(&*last);
    }
    for (Instruction *release : found)
      if (BasicBlock *start = startOf(search, *release)) {
        search.lock.releases.push_back(release);
        search.lock.start = tree.findNearestCommonDominator(search.lock.start, start);
      }
  }

  /// The start that a release asks for, or null if it cannot join the loop.
  BasicBlock *startOf(const Search &search, Instruction &release) const {
    const Loop &loop = *search.lock.loop;
    BasicBlock *header = loop.getHeader();
    BasicBlock *start = outsideOtherLoops(
        tree.findNearestCommonDominator(header, above(release.getParent())), loop);
    if (followsCollective(release, start, loop))
      return nullptr;
    if (start == header)
      return start;
    if (!mayStartAt(start, search, release))
      return nullptr;
    // A work-item may go round an outer loop while it holds a lock that it releases after that.
    for (const Loop *outer = loops.getLoopFor(start);
         search.taking && outer && !outer->contains(&release); outer = loops.getLoopFor(start)) {
      BasicBlock *earlier = outsideOtherLoops(above(outer->getHeader()), loop);
      if (!mayStartAt(earlier, search, release))
        break;
      start = earlier;
    }
    return start;
  }

  bool mayStartAt(const BasicBlock *start, const Search &search, const Instruction &release) const {
    const Loop &loop = *search.lock.loop;
    bool hasLeader = false;
    for (const BasicBlock *block = search.taking; block && tree.properlyDominates(start, block);) {
      block = above(block);
      hasLeader = hasLeader || mayPickLeader(*block->getTerminator());
    }
    return !(hasLeader && skipsAttempts(start, release)) &&
           !followsCollective(loop.getHeader()->front(), start, loop);
  }

  /// Whether a collective operation is on some way to `end`, from the end of `start` or from the
  /// loop.
  bool followsCollective(const Instruction &end, const BasicBlock *start, const Loop &loop) const {
    df_iterator_default_set<const BasicBlock *> seen;
    seen.insert(start);
    seen.insert(loop.block_begin(), loop.block_end());
    for (const BasicBlock *last : predecessors(end.getParent()))
      for (const BasicBlock *block : inverse_depth_first_ext(last, seen))
        if (meetsIn(*block))
          return true;
    return std::any_of(end.getParent()->begin(), end.getIterator(),
                       [&](const Instruction &instruction) { return meets(instruction); });
  }

  bool meets(const Instruction &instruction) const {
    return isCollective(instruction) || collectives.contains(ir::definedCallee(instruction));
  }

  bool meetsIn(const BasicBlock &block) const {
    return any_of(block, [&](const Instruction &instruction) { return meets(instruction); });
  }

  /// The innermost loop around `block`, unless that is or holds `loop`.
  const Loop *loopBeside(const BasicBlock *block, const Loop &loop) const {
    const Loop *other = loops.getLoopFor(block);
    return other && !other->contains(&loop) ? other : nullptr;
  }

  BasicBlock *outsideOtherLoops(BasicBlock *block, const Loop &loop) const {
    while (loopBeside(block, loop))
      block = above(block);
    return block;
  }

  BasicBlock *above(const BasicBlock *block) const { return tree[block]->getIDom()->getBlock(); }

  const DominatorTree &tree;
  const LoopInfo &loops;
  const ir::FunctionSet &collectives;
  unsigned waitsToPass;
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
                            const ir::FunctionSet &collectives, unsigned waitsToPass) {
  return LockFinder(tree, loops, collectives, waitsToPass).find();
}

} // namespace clast::vulkan
