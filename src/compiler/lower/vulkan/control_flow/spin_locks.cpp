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
  // A block between the attempt and the loop will no longer dominate the loop.
  for (BasicBlock *between : successors(lock.firstAttempt))
    if (between != lock.header && between->getSingleSuccessor() == lock.header)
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
    MapVector<const Loop *, Instructions> polls;
    for (const Loop *loop : loops.getLoopsInPreorder())
      allPolls.insert_range(polls[loop] = pollsOf(*loop, tree));
    std::vector<Lock> locks;
    SmallPtrSet<const Instruction *, 4> attempts;
    for (const auto &[loop, reads] : polls) {
      if (reads.empty())
        continue;
      Lock lock = describe(*loop, reads);
      // An attempt can join only one loop.
      if (!lock.firstAttempt || attempts.insert(lock.firstAttempt).second)
        locks.push_back(std::move(lock));
    }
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
    BasicBlock *start = startOf(loop, isPolled);
    Lock lock = {loop.getHeader(), writesAfter(loop, start, isPolled)};
    if (lock.releases.empty())
      lock.releases = writesAfter(loop, start, isBesidePolled);
    if (any_of(lock.releases, [&](Instruction *write) {
          return !tree.dominates(lock.header, write->getParent());
        }))
      lock.firstAttempt = start->getTerminator();
    for (BasicBlock *source : predecessors(lock.header))
      if (loop.contains(source))
        lock.backEdges.push_back(source->getTerminator());
    return lock;
  }

  /// The block with a first attempt, such as rotating a loop leaves before it; else the header.
  BasicBlock *startOf(const Loop &loop, ir::InstructionTest isPolled) const {
    BasicBlock *before = loop.getLoopPredecessor();
    if (before && before->getSingleSuccessor())
      before = before->getSinglePredecessor();
    const bool attempts = before && loops.getLoopFor(before) == loop.getParentLoop() &&
                          any_of(*before, [&](const Instruction &read) {
                            return readsSharedMemory(read) && !read.use_empty() && isPolled(read);
                          });
    return attempts ? before : loop.getHeader();
  }

  /// On each path from the loop, the first write that passes the test, if it can join the loop. One
  /// whose result is used may be what takes the lock, so the path goes on to the next.
  SmallVector<Instruction *> writesAfter(const Loop &loop, const BasicBlock *start,
                                         ir::InstructionTest test) const {
    auto releases = [&](Instruction &write) {
      return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(write) &&
             !allPolls.contains(&write) && test(write);
    };
    // A loop that holds its own release has no claim on that of the next loop to take the lock.
    const bool isComplete =
        any_of(loop.blocks(), [&](BasicBlock *block) { return any_of(*block, releases); });
    auto takesAgain = [&](Instruction &read) {
      return isComplete && allPolls.contains(&read) && test(read);
    };
    SmallVector<BasicBlock *> exits;
    loop.getExitBlocks(exits);
    SmallSetVector<BasicBlock *, 16> reached(from_range, exits);
    SmallVector<Instruction *> found;
    for (size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next];
      if (!tree.properlyDominates(start, block))
        continue;
      auto endsPath = [&](Instruction &access) {
        if (!releases(access))
          return takesAgain(access);
        if (followsCollective(access, loop, start))
          return true;
        found.push_back(&access);
        return access.use_empty();
      };
      if (none_of(*block, endsPath))
        reached.insert_range(successors(block));
    }
    return found;
  }

  /// Whether a tie at `release` would bring a collective operation into the loop.
  bool followsCollective(Instruction &release, const Loop &loop, const BasicBlock *start) const {
    auto hasCollective = [&](BasicBlock *block, BasicBlock::iterator end) {
      return std::any_of(block->begin(), end, [&](const Instruction &instruction) {
        return isCollective(instruction) || collectives.contains(ir::definedCallee(instruction));
      });
    };
    SmallSetVector<BasicBlock *, 16> before(from_range, predecessors(release.getParent()));
    for (size_t next = 0; next < before.size(); ++next) {
      BasicBlock *block = before[next];
      if (block == start || loop.contains(block))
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
