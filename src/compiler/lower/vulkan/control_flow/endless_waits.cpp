#include "compiler/lower/vulkan/control_flow/endless_waits.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/promote.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/transforms/loop_ties.h"
#include "compiler/lower/vulkan/control_flow/polls.h"
#include "compiler/lower/vulkan/faults.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// The launch's status may be in the host's memory, which a GPU is slow to read.
constexpr uint32_t roundsBetweenQuestions = 4096;

bool isTrap(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() && isTrapFunction(*call->getCalledFunction());
}

bool hearsFromOthers(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return readsSharedMemory(instruction) ||
         (what && what->primitive == ir::Primitive::SpirvOp && what->code == spv::OpControlBarrier);
}

bool mayWait(const Loop &loop, const DominatorTree &tree, const ir::FunctionSet &listeners) {
  auto listens = [&](const Instruction &instruction) {
    return hearsFromOthers(instruction) || listeners.contains(ir::definedCallee(instruction));
  };
  return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, listens); }) &&
         any_of(exitInputsOf(loop, tree), std::mem_fn(&Instruction::mayReadFromMemory));
}

/// The blocks that lead to a trap and to no return.
DenseSet<BasicBlock *> findDoomedBlocks(Function &function, const ir::FunctionSet &trapping) {
  df_iterator_default_set<BasicBlock *> seen;
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()))
      for_each(inverse_depth_first_ext(&block, seen), [](const BasicBlock *) {});
  DenseSet<BasicBlock *> doomed;
  for (BasicBlock &block : function)
    if (any_of(block, [&](const Instruction &instruction) {
          return isTrap(instruction) || trapping.contains(ir::definedCallee(instruction));
        }))
      doomed.insert_range(inverse_depth_first_ext(&block, seen));
  return doomed;
}

/// A work-item that leaves for a trap would get there only once its whole subgroup has left, so it
/// notes the trap on its way out.
transforms::LoopTie noteTrapOnEdge(BasicBlock *from, BasicBlock *to, BasicBlock *header) {
  IRBuilder<> builder(SplitBlockPredecessors(to, from, "")->getTerminator());
  return {emitFault(builder, LaunchFault::Trap), header};
}

void askAtStart(BasicBlock *header, AllocaInst *rounds) {
  IRBuilder<> builder(header, header->getFirstNonPHIIt());
  Instruction *body = &*builder.GetInsertPoint();
  Value *count =
      builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), rounds), builder.getInt32(1));
  builder.CreateStore(count, rounds);
  Value *isTime = builder.CreateIsNull(builder.CreateAnd(count, roundsBetweenQuestions - 1));
  Instruction *question = SplitBlockAndInsertIfThen(isTime, body, /*Unreachable=*/false);
  builder.SetInsertPoint(question);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(emitHasAnyTrapped(builder), question, /*Unreachable=*/true));
  builder.CreateIntrinsic(Intrinsic::trap, {});
}

void endWaits(Function &function, const ir::FunctionSet &listeners,
              const ir::FunctionSet &trapping) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  const DenseSet<BasicBlock *> doomed = findDoomedBlocks(function, trapping);
  SmallVector<BasicBlock *> headers;
  // Each with the header of the innermost waiting loop that it leaves.
  MapVector<Loop::Edge, BasicBlock *> edgesToTraps;
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!mayWait(*loop, tree, listeners))
      continue;
    headers.push_back(loop->getHeader());
    SmallVector<Loop::Edge> exits;
    loop->getExitEdges(exits);
    for (const Loop::Edge &exit : exits)
      if (doomed.contains(exit.second) && !doomed.contains(exit.first))
        edgesToTraps[exit] = loop->getHeader();
  }
  if (headers.empty())
    return;
  std::vector<transforms::LoopTie> ties;
  for (auto [edge, header] : edgesToTraps)
    ties.push_back(noteTrapOnEdge(edge.first, edge.second, header));
  transforms::tieToLoops(ties, target::Flavour::Shader);

  for (BasicBlock *header : headers) {
    AllocaInst *rounds = ir::createAlloca(function, Type::getInt32Ty(function.getContext()));
    IRBuilder<> builder(rounds->getNextNode());
    builder.CreateStore(builder.getInt32(0), rounds);
    askAtStart(header, rounds);
  }
  ir::promoteVariables(function);
}

} // namespace

void endWaitsAtTraps(Module &module) {
  if (none_of(module, isTrapFunction))
    return;
  const ir::FunctionSet trapping = ir::functionsReaching(module, isTrap);
  const ir::FunctionSet listeners = ir::functionsReaching(module, hearsFromOthers);
  for (Function *function : ir::calleesFirst(trapping.getArrayRef()))
    if (listeners.contains(function))
      endWaits(*function, listeners, trapping);
}

} // namespace clast::vulkan
