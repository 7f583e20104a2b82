#include "compiler/lower/vulkan/control_flow/structure.h"

#include "compiler/ir/variables.h"
#include "compiler/lower/transforms/loop_ties.h"
#include "compiler/lower/vulkan/control_flow/reducible.h"
#include "compiler/lower/vulkan/control_flow/ssa_form.h"
#include "compiler/lower/vulkan/control_flow/state_variables.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// SPIR-V and drivers limit nesting, so below this depth blocks follow each other under guards.
constexpr unsigned deepestNesting = 40;
/// Under such a guard, arms still nest to this depth, so that a chain needs fewer guards.
constexpr unsigned deepestArm = 50;

/// Blocks by their number in reverse post-order, which is also their value in the routing variable.
using BlockSet = std::set<unsigned>;

/// An edge that does not lead anywhere yet.
struct OpenEdge {
  BasicBlock *from = nullptr;
  /// What the terminator names for now.
  BasicBlock *placeholder = nullptr;
  /// Where control goes next; null if the routing variable says.
  BasicBlock *target = nullptr;
};

/// How control leaves the code that has been laid out so far.
struct Flow {
  SmallVector<OpenEdge, 2> edges;
  BlockSet targets;

  void absorb(Flow other) {
    edges.append(other.edges);
    if (other.targets.size() > targets.size())
      targets.swap(other.targets);
    targets.merge(other.targets);
  }
};

/// The innermost loop around the code that is being laid out.
struct Scope {
  const Loop *loop = nullptr;
  Flow breaks;
};

spv::LoopControlMask loopControlOf(const Loop &loop) {
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable"))
    return spv::LoopControlDontUnrollMask;
  for (StringRef hint :
       {"llvm.loop.unroll.enable", "llvm.loop.unroll.full", "llvm.loop.unroll.count"})
    if (findOptionMDForLoop(&loop, hint))
      return spv::LoopControlUnrollMask;
  return spv::LoopControlMaskNone;
}

/// Lays a reducible function out along its dominator tree. A sequence is a block and the blocks
/// that it dominates within its loop: those with one predecessor nest in that one's selection, and
/// the others follow it, each under a guard if control may be bound elsewhere.
class Structurer {
public:
  Structurer(Function &function, SuspendedPhis &phis, ir::Structure &structure)
      : function(function), phis(phis), structure(structure), builder(function.getContext()),
        tree(function), loops(tree), route(ir::createAlloca(function, builder.getInt32Ty())) {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      numbers[block] = blocks.size();
      blocks.push_back(block);
      survey(block);
    }
  }

  void run() {
    Scope outermost;
    laySequence(&function.getEntryBlock(), nullptr, outermost, 0);
    for (BasicBlock *block : layout)
      function.splice(function.end(), &function, block->getIterator());
  }

private:
  void survey(BasicBlock *block) {
    if (loops.isLoopHeader(block))
      loopControls[block] = loopControlOf(*loops.getLoopFor(block));
    if (any_of(*block, transforms::marksAwaitedTie))
      for (const Loop *loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop())
        leftAtTheEnd.insert(loop);
    if (block->isEntryBlock())
      return;
    BasicBlock *dominator = tree[block]->getIDom()->getBlock();
    const Loop *left = nullptr;
    for (const Loop *loop = loops.getLoopFor(dominator); loop && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    (left ? afterLoop[left] : afterBlock[dominator]).push_back(numbers[block]);
    if (all_of(predecessors(block), [&](BasicBlock *source) {
          return source == dominator || tree.dominates(block, source);
        }))
      onlyEntrance[block] = dominator;
  }

  BasicBlock *newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }

  /// A new block, next in the layout, that holds only a branch to `placeholder`.
  BasicBlock *layBranch(BasicBlock *placeholder) {
    layout.push_back(newBlock());
    BranchInst::Create(placeholder, layout.back());
    return layout.back();
  }

  Flow jump(BasicBlock *from, BasicBlock *target) {
    return {{{from, target, target}}, {numbers.at(target)}};
  }

  static void connect(const OpenEdge &edge, BasicBlock *to) {
    edge.from->getTerminator()->replaceSuccessorWith(edge.placeholder, to);
  }

  /// Moves an edge out of a conditional branch into a block of its own.
  OpenEdge split(const OpenEdge &edge) {
    BasicBlock *block = layBranch(edge.placeholder);
    connect(edge, block);
    return {block, edge.placeholder, edge.target};
  }

  void storeRoute(OpenEdge &edge) {
    if (edge.from->getTerminator()->getNumSuccessors() > 1)
      edge = split(edge);
    builder.SetInsertPoint(edge.from->getTerminator());
    builder.CreateStore(builder.getInt32(numbers.at(edge.target)), route);
  }

  /// Ends the construct that `header` starts: all its open edges meet in a new merge block.
  Flow merge(BasicBlock *header, Flow flow) {
    bool routed = flow.targets.size() > 1;
    for (OpenEdge &edge : flow.edges)
      if (routed && edge.target)
        storeRoute(edge);
    BasicBlock *block = newBlock();
    layout.push_back(block);
    structure[header].merge = block;
    if (flow.edges.empty()) {
      new UnreachableInst(function.getContext(), block);
      return flow;
    }
    for (const OpenEdge &edge : flow.edges)
      connect(edge, block);
    BranchInst::Create(block, block);
    flow.edges = {{block, block, routed ? nullptr : blocks[*flow.targets.begin()]}};
    return flow;
  }

  /// Ends a merge block with a test of the routing variable. Returns the edges of both outcomes.
  /// A driver cannot bypass a hidden test, as it cannot tell the outcome from where control was.
  std::pair<OpenEdge, OpenEdge> testRoute(BasicBlock *block, BasicBlock *target,
                                          bool isHidden = false) {
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    Value *number = builder.getInt32(numbers.at(target));
    if (isHidden)
      number = builder.CreateXor(emitUnknownZero(builder, 0), number);
    Value *isTarget = builder.CreateICmpEQ(builder.CreateLoad(builder.getInt32Ty(), route), number);
    builder.CreateCondBr(isTarget, target, block);
    return {{block, target, target}, {block, block, nullptr}};
  }

  /// The result has at most one edge, from a block with no other. So it is for all `lay` functions.
  Flow laySequence(BasicBlock *first, const OpenEdge *entrance, Scope &scope, unsigned depth) {
    BlockSet waiting;
    Flow flow = layBlockOrLoop(first, entrance, waiting, scope, depth);
    while (!waiting.empty()) {
      unsigned number = waiting.extract(waiting.begin()).value();
      BasicBlock *next = blocks[number];
      OpenEdge edge = flow.edges.front();
      if (flow.targets.size() == 1) {
        flow = layBlockOrLoop(next, &edge, waiting, scope, depth);
        continue;
      }
      phis.markRouted(next);
      auto [taken, skipped] = testRoute(edge.from, next);
      flow.edges = {skipped};
      flow.targets.erase(number);
      flow.absorb(depth < deepestNesting ? laySequence(next, &taken, scope, depth + 1)
                                         : layBlockOrLoop(next, &taken, waiting, scope, depth + 1));
      flow = merge(edge.from, std::move(flow));
    }
    return flow;
  }

  Flow layBlockOrLoop(BasicBlock *block, const OpenEdge *entrance, BlockSet &waiting, Scope &scope,
                      unsigned depth) {
    const Loop *loop = loops.getLoopFor(block);
    bool startsLoop = loop != scope.loop;
    BasicBlock *start = startsLoop ? layBranch(block) : block;
    if (entrance)
      connect(*entrance, start);
    if (!startsLoop)
      return layBlock(block, waiting, scope, depth);
    for (unsigned number : afterLoop.lookup(loop))
      waiting.insert(number);
    return layLoop(*loop, start, depth);
  }

  Flow layLoop(const Loop &loop, BasicBlock *start, unsigned depth) {
    BasicBlock *header = loop.getHeader();
    Scope scope = {&loop};
    Flow body = laySequence(header, nullptr, scope, depth + 1);
    if (body.targets.size() > 1) {
      // Some paths are bound for a block outside the loop.
      auto [again, leave] =
          testRoute(body.edges.front().from, header, leftAtTheEnd.contains(&loop));
      body.targets.erase(numbers.at(header));
      scope.breaks.absorb({{split(leave)}, std::move(body.targets)});
      body = merge(again.from, jump(again.from, header));
    }
    BasicBlock *continueTarget = layBranch(start);
    connect(body.edges.front(), continueTarget);
    structure[start] = {nullptr, continueTarget, loopControls.at(header)};
    return merge(start, std::move(scope.breaks));
  }

  Flow layBlock(BasicBlock *block, BlockSet &waiting, Scope &scope, unsigned depth) {
    layout.push_back(block);
    for (unsigned number : afterBlock.lookup(block))
      waiting.insert(number);
    SmallSetVector<BasicBlock *, 2> arms(succ_begin(block), succ_end(block));
    if (arms.empty())
      return {};
    if (arms.size() == 1) {
      block->getTerminator()->eraseFromParent();
      BranchInst::Create(arms.front(), block);
      return jump(block, arms.front());
    }

    auto isBreak = [&](BasicBlock *arm) {
      return scope.loop && !scope.loop->contains(arm) && !leftAtTheEnd.contains(scope.loop);
    };
    // What follows `if (c) break;` need not nest.
    bool nests = count_if(arms, isBreak) + 1 < std::ssize(arms);
    Flow flow;
    for (BasicBlock *arm : arms) {
      Flow direct = jump(block, arm);
      if (isBreak(arm)) {
        direct.edges.front() = split(direct.edges.front());
        scope.breaks.absorb(std::move(direct));
      } else if (nests && onlyEntrance.lookup(arm) == block &&
                 (!scope.loop || scope.loop->contains(arm)) &&
                 (depth < deepestArm || tree[arm]->isLeaf())) {
        waiting.erase(numbers.at(arm));
        const OpenEdge *entrance = &direct.edges.front();
        flow.absorb(depth < deepestNesting
                        ? laySequence(arm, entrance, scope, depth + 1)
                        : layBlockOrLoop(arm, entrance, waiting, scope, depth + 1));
      } else {
        flow.absorb(std::move(direct));
      }
    }
    return merge(block, std::move(flow));
  }

  Function &function;
  SuspendedPhis &phis;
  ir::Structure &structure;
  IRBuilder<> builder;
  // These describe the function as it was before the first edge moved.
  DominatorTree tree;
  LoopInfo loops;
  AllocaInst *route;
  std::vector<BasicBlock *> blocks;
  DenseMap<BasicBlock *, unsigned> numbers;
  DenseMap<BasicBlock *, BasicBlock *> onlyEntrance;
  DenseMap<BasicBlock *, spv::LoopControlMask> loopControls;
  /// Loops of locks, and those around them. They have no `break`: all lanes meet at the end of
  /// each round and leave from there. A driver that makes lanes meet only where all their paths do
  /// would otherwise hold a lock's owner back at the start of its critical section.
  SmallPtrSet<const Loop *, 2> leftAtTheEnd;
  /// The blocks that join a sequence once a block, or a whole loop, has been laid out.
  DenseMap<BasicBlock *, SmallVector<unsigned, 2>> afterBlock;
  DenseMap<const Loop *, SmallVector<unsigned, 2>> afterLoop;
  std::vector<BasicBlock *> layout;
};

} // namespace

ir::Structure structureControlFlow(Module &module) {
  ir::Structure structure;
  for (Function &function : module) {
    if (function.size() <= 1)
      continue;
    removeUnreachableBlocks(function);
    shareStateVariables(function);
    SuspendedPhis phis(function);
    makeReducible(function);
    Structurer(function, phis, structure).run();
    phis.restore();
  }
  return structure;
}

} // namespace clast::vulkan
