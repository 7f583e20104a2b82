#include "compiler/lower/vulkan/control_flow/spin_locks.h"

#include "compiler/ir/dominance.h"
#include "compiler/lower/transforms/loop_ties.h"
#include "compiler/lower/vulkan/control_flow/locks.h"
#include "compiler/lower/vulkan/control_flow/polls.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The most loops that become one. The code for that grows with the square of their number.
constexpr unsigned mostSharingLoops = 32;

/// Code that becomes one loop, in each round of which every work-item in it gets one trip further.
struct SharedLoop {
  /// The branch that it starts with.
  Instruction *start = nullptr;
  /// The loops that it replaces: their headers, and the branches back to those.
  MapVector<BasicBlock *, SmallVector<Instruction *>> backEdges;
  Instructions releases;
};

struct Plan {
  std::vector<transforms::LoopTie> ties;
  std::vector<SharedLoop> sharedLoops;
  /// False if some loops could not become one. They keep only the releases that they dominate.
  bool isWhole = true;
};

using LocksByStart = DenseMap<const BasicBlock *, SmallVector<const Lock *, 1>>;

/// Moves from `others` to `locks` those that start on the way to one of them or to its releases.
/// In loops of their own, they could wait for work-items that stand at the end of a round.
SharedLoop planSharedLoop(BasicBlock *start, SmallVector<const Lock *> &locks,
                          LocksByStart &others) {
  SharedLoop shared = {start->getTerminator()};
  df_iterator_default_set<BasicBlock *> seen;
  seen.insert(start);
  auto takeLocksBefore = [&](BasicBlock *end) {
    for (BasicBlock *last : predecessors(end))
      for (const BasicBlock *block : inverse_depth_first_ext(last, seen))
        append_range(locks, std::exchange(others[block], {}));
  };
  for (size_t next = 0; next < locks.size(); ++next) {
    const Lock &lock = *locks[next];
    // No loop may remain that a round would enter in the middle.
    for (const Loop *loop = lock.loop; loop && !loop->contains(start); loop = loop->getParentLoop())
      if (auto [entry, isNew] = shared.backEdges.try_emplace(loop->getHeader()); isNew)
        for (BasicBlock *source : predecessors(loop->getHeader()))
          if (loop->contains(source))
            entry->second.push_back(source->getTerminator());
    shared.releases.insert_range(lock.releases);
    takeLocksBefore(lock.loop->getHeader());
    for (Instruction *release : lock.releases)
      takeLocksBefore(release->getParent());
  }
  return shared;
}

Plan planFor(ArrayRef<Lock> locks, const DominatorTree &tree) {
  LocksByStart byStart;
  for (const Lock &lock : locks)
    byStart[lock.start].push_back(&lock);

  Plan plan;
  auto tieToOwnLoop = [&](const Lock *lock) {
    for (Instruction *release : lock->releases)
      if (tree.dominates(lock->loop->getHeader(), release->getParent()))
        plan.ties.push_back({release, lock->loop->getHeader()});
  };
  for (const DomTreeNode *node : depth_first(tree.getRootNode())) {
    BasicBlock *start = node->getBlock();
    SmallVector<const Lock *> sharing;
    for (const Lock *lock : byStart.lookup(start))
      if (lock->loop->getHeader() == start)
        tieToOwnLoop(lock);
      else
        sharing.push_back(lock);
    if (sharing.empty())
      continue;
    SharedLoop shared = planSharedLoop(start, sharing, byStart);
    // Work-items that pause in one loop would come to another's collective operation at other
    // times.
    const bool hasCollective = any_of(sharing, std::mem_fn(&Lock::holdsCollective));
    if (shared.backEdges.size() <= (hasCollective ? 1 : mostSharingLoops)) {
      plan.sharedLoops.push_back(std::move(shared));
    } else {
      plan.isWhole = false;
      for_each(sharing, tieToOwnLoop);
    }
  }
  return plan;
}

/// Returns the new loop's header.
///
///   if (c)                    for (place = 0;;) switch (place) {
///     while (!try()) {}  =>     case 0: if (c)
///   ...                         case 1:   if (!try()) { place = 1; continue; }
///                                 ...
BasicBlock *emitSharedLoop(const SharedLoop &shared) {
  for (BasicBlock *replaced : make_first_range(shared.backEdges))
    for (PHINode &phi : make_early_inc_range(replaced->phis()))
      DemotePHIToStack(&phi);
  BasicBlock *before = shared.start->getParent();
  BasicBlock *header = before->splitBasicBlock(shared.start);
  BasicBlock *first = header->splitBasicBlock(shared.start);
  header->getTerminator()->eraseFromParent();
  IRBuilder<> builder(header);
  PHINode *place = builder.CreatePHI(builder.getInt32Ty(), shared.backEdges.size() + 1);
  place->addIncoming(builder.getInt32(0), before);
  SwitchInst *resume = builder.CreateSwitch(place, first);
  for (const auto &[replaced, branches] : shared.backEdges) {
    ConstantInt *number = builder.getInt32(place->getNumIncomingValues());
    BasicBlock *pause = BasicBlock::Create(builder.getContext(), "", header->getParent(), first);
    BranchInst::Create(header, pause);
    place->addIncoming(number, pause);
    resume->addCase(number, replaced);
    for (Instruction *branch : branches)
      branch->replaceSuccessorWith(replaced, pause);
  }
  return header;
}

void enclose(Function &function, const ir::FunctionSet &collectives) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  Plan plan = planFor(findLocks(tree, loops, collectives, /*waitsToPass=*/mostSharingLoops), tree);
  // In a long row of locks, each is likely to be released before the next.
  if (!plan.isWhole)
    plan = planFor(findLocks(tree, loops, collectives, /*waitsToPass=*/1), tree);

  for (const SharedLoop &shared : plan.sharedLoops) {
    BasicBlock *header = emitSharedLoop(shared);
    for (Instruction *release : shared.releases)
      plan.ties.push_back({release, header});
  }
  transforms::tieToLoops(plan.ties, target::Flavour::Shader);
  if (!plan.ties.empty())
    ir::restoreDominance(function);
}

} // namespace

void encloseCriticalSections(Module &module) {
  const ir::FunctionSet readers = ir::functionsReaching(module, readsSharedMemory);
  if (readers.empty())
    return;
  const ir::FunctionSet collectives = ir::functionsReaching(module, isCollective);
  for (Function *function : readers)
    enclose(*function, collectives);
}

} // namespace clast::vulkan
