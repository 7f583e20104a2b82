#include "compiler/lower/vulkan/control_flow/spin_locks.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/promote.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/subgroups.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/transforms/loop_ties.h"
#include "compiler/lower/vulkan/control_flow/polls.h"
#include "options/profile.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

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

/// These count on the work-items that have met again after the loop.
bool isCollective(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp &&
         (what->code == spv::OpControlBarrier || ir::usesSubgroups(instruction));
}

/// A loop that polls, and the writes after it that other work-items may be waiting for.
struct Lock {
  BasicBlock *header = nullptr;
  SmallVector<Instruction *> releases;
  /// The branch on a first attempt that stands before the loop and leads past it, if there is one.
  Instruction *firstAttempt = nullptr;
  /// The blocks on every path from that branch to the loop.
  SmallVector<BasicBlock *> between;
  SmallVector<Instruction *> backEdges;
};

/// Moves the branch on the first attempt into the loop, and returns the loop's new header.
///
///   if (!try())             =>   got = try();
///     while (!try()) {}          for (again = false; !(again ? try() : got); again = true) {}
BasicBlock *absorbFirstAttempt(const Lock &lock) {
  BasicBlock *before = lock.firstAttempt->getParent();
  for (PHINode &phi : make_early_inc_range(lock.header->phis()))
    DemotePHIToStack(&phi);
  // They will no longer dominate the loop.
  for (BasicBlock *between : lock.between)
    for (Instruction *value : SmallVector<Instruction *>(make_pointer_range(*between)))
      if (value->isUsedOutsideOfBlock(between))
        DemoteRegToStack(*value);

  IRBuilder<> builder(lock.firstAttempt);
  AllocaInst *again = ir::createAlloca(*before->getParent(), builder.getInt1Ty());
  builder.CreateStore(builder.getFalse(), again);
  BasicBlock *header = before->splitBasicBlock(lock.firstAttempt);
  BasicBlock *first = header->splitBasicBlock(lock.firstAttempt);
  header->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(header);
  builder.CreateCondBr(builder.CreateLoad(builder.getInt1Ty(), again), lock.header, first);
  for (Instruction *branch : lock.backEdges) {
    builder.SetInsertPoint(branch);
    builder.CreateStore(builder.getTrue(), again);
    branch->replaceSuccessorWith(lock.header, header);
  }
  return header;
}

class LockFinder {
public:
  LockFinder(Function &function, const ir::FunctionSet &collectives)
      : collectives(collectives), tree(function), loops(tree) {}

  std::vector<Lock> find() {
    for (const Loop *loop : loops.getLoopsInPreorder())
      allPolls.insert_range(pollsByLoop[loop] = pollsOf(*loop, tree));
    std::vector<Lock> locks;
    SmallPtrSet<const BasicBlock *, 4> absorbed;
    auto absorbs = [&](const BasicBlock *block) { return absorbed.insert(block).second; };
    for (const auto &[loop, reads] : pollsByLoop) {
      if (reads.empty())
        continue;
      Lock lock = describe(*loop, reads, /*mayAbsorb=*/true);
      // An attempt, and the way from it, can join only one loop.
      if (lock.firstAttempt &&
          !(absorbs(lock.firstAttempt->getParent()) && all_of(lock.between, absorbs)))
        lock = describe(*loop, reads, /*mayAbsorb=*/false);
      locks.push_back(std::move(lock));
    }
    return locks;
  }

private:
  Lock describe(const Loop &loop, const Instructions &polls, bool mayAbsorb) const {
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
    BasicBlock *start = mayAbsorb ? startOf(loop, isPolled) : loop.getHeader();
    Lock lock = {loop.getHeader(), writesAfter(loop, start, isPolled)};
    if (lock.releases.empty())
      lock.releases = writesAfter(loop, start, isBesidePolled);
    else if (all_of(polls, onlyReads))
      append_range(lock.releases, releasesOfAttempts(lock.releases, loop, start, isPolled));
    if (any_of(lock.releases, [&](Instruction *write) {
          return !tree.dominates(lock.header, write->getParent());
        })) {
      lock.firstAttempt = start->getTerminator();
      for (auto *node = tree[lock.header]->getIDom(); node->getBlock() != start;
           node = node->getIDom())
        lock.between.push_back(node->getBlock());
    }
    for (BasicBlock *source : predecessors(lock.header))
      if (loop.contains(source))
        lock.backEdges.push_back(source->getTerminator());
    return lock;
  }

  /// The block with a first attempt, such as rotating a loop leaves before it; else the header.
  BasicBlock *startOf(const Loop &loop, ir::InstructionTest isPolled) const {
    auto reads = [&](const Instruction &read) {
      return readsSharedMemory(read) && !read.use_empty() && isPolled(read);
    };
    auto attempts = [&](const Instruction &read) { return mayTakeLock(read) && isPolled(read); };
    auto isBeside = [&](const BasicBlock *block) {
      return block && loops.getLoopFor(block) == loop.getParentLoop();
    };
    BasicBlock *before = loop.getLoopPredecessor();
    if (before && before->getSingleSuccessor())
      before = before->getSinglePredecessor();
    if (isBeside(before) && any_of(*before, reads))
      return before;
    // In `while (!try()) while (*lock) {}`, any code may stand between the attempt and the wait.
    if (const Loop *outer = loop.getParentLoop())
      for (auto *node = tree[loop.getHeader()]->getIDom(); isBeside(node->getBlock());
           node = node->getIDom())
        if (any_of(*node->getBlock(), attempts))
          return any_of(outer->blocks(),
                        [&](BasicBlock *block) { return hasCollective(*block, block->end()); })
                     ? loop.getHeader()
                     : node->getBlock();
    return loop.getHeader();
  }

  /// On each path from the loop, or past it from an attempt, the first write that passes the test,
  /// if it can join the loop.
  SmallVector<Instruction *> writesAfter(const Loop &loop, BasicBlock *start,
                                         ir::InstructionTest test) const {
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
    if (start != loop.getHeader() && any_of(*start, mayTakeLock))
      append_range(blocks, successors(start));
    SmallVector<Instruction *> points;
    for (BasicBlock *block : blocks)
      points.push_back(&block->front());
    return firstOnEachPath(points, loop, start, releases, takesAgain);
  }

  /// After a loop that only waits, the first write may be the one that takes the lock. With that in
  /// the loop, the release has to be there too.
  SmallVector<Instruction *> releasesOfAttempts(ArrayRef<Instruction *> writes, const Loop &loop,
                                                const BasicBlock *start,
                                                ir::InstructionTest isPolled) const {
    SmallVector<Instruction *> points;
    for (Instruction *write : writes)
      if (mayTakeLock(*write))
        points.push_back(write->getNextNode());
    auto releases = [&](const Instruction &write) { return isWrite(write) && isPolled(write); };
    // That may wait for work-items that are still in this loop.
    auto waitsAgain = [&](const Instruction &instruction) {
      const Loop *other = loops.getLoopFor(instruction.getParent());
      return other && !other->contains(&loop) && !pollsByLoop.find(other)->second.empty();
    };
    return firstOnEachPath(points, loop, start, releases, waitsAgain);
  }

  /// The first instructions from `points` on that are wanted and can join the loop.
  SmallVector<Instruction *> firstOnEachPath(ArrayRef<Instruction *> points, const Loop &loop,
                                             const BasicBlock *start, ir::InstructionTest isWanted,
                                             ir::InstructionTest endsPath) const {
    SmallSetVector<Instruction *, 16> reached(from_range, points);
    SmallSetVector<Instruction *, 4> found;
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next]->getParent();
      if (!tree.properlyDominates(start, block) || loop.contains(block))
        continue;
      auto last = std::find_if(reached[next]->getIterator(), block->end(),
                               [&](Instruction &one) { return endsPath(one) || isWanted(one); });
      if (last == block->end())
        for (BasicBlock *successor : successors(block))
          reached.insert(&successor->front());
      else if (!endsPath(*last) && !followsCollective(*last, loop, start))
        found.insert(&*last);
    }
    return {found.begin(), found.end()};
  }

  bool hasCollective(BasicBlock &block, BasicBlock::iterator end) const {
    return std::any_of(block.begin(), end, [&](const Instruction &instruction) {
      return isCollective(instruction) || collectives.contains(ir::definedCallee(instruction));
    });
  }

  /// Whether a tie at `release` would bring a collective operation into the loop.
  bool followsCollective(Instruction &release, const Loop &loop, const BasicBlock *start) const {
    SmallSetVector<BasicBlock *, 16> before(from_range, predecessors(release.getParent()));
    for (size_t next = 0; next < before.size(); ++next) {
      BasicBlock *block = before[next];
      if (block == start || loop.contains(block))
        continue;
      if (hasCollective(*block, block->end()))
        return true;
      before.insert_range(predecessors(block));
    }
    return hasCollective(*release.getParent(), release.getIterator());
  }

  const ir::FunctionSet &collectives;
  DominatorTree tree;
  LoopInfo loops;
  MapVector<const Loop *, Instructions> pollsByLoop;
  DenseSet<const Instruction *> allPolls;
};

} // namespace

void encloseCriticalSections(Module &module) {
  const ir::FunctionSet readers = ir::functionsReaching(module, readsSharedMemory);
  if (readers.empty())
    return;
  const ir::FunctionSet collectives = ir::functionsReaching(module, isCollective);
  for (Function *function : readers) {
    std::vector<transforms::LoopTie> ties;
    for (const Lock &lock : LockFinder(*function, collectives).find()) {
      BasicBlock *header = lock.firstAttempt ? absorbFirstAttempt(lock) : lock.header;
      for (Instruction *release : lock.releases)
        ties.push_back({release, header});
    }
    transforms::tieToLoops(ties, target::Flavour::Shader);
    if (!ties.empty())
      ir::promoteVariables(*function);
  }
}

} // namespace clast::vulkan
