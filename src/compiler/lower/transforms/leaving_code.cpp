#include "compiler/lower/transforms/leaving_code.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/mangling.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::transforms {
namespace {

using Inputs = SmallSetVector<const Instruction *, 8>;

/// The others must be called by the whole subgroup, which is together only after the loop.
bool allowsAnyLanes(const Instruction &operation) {
  const StringRef name = builtinCalledBy(operation);
  return name.contains("non_uniform") || name.contains("NonUniform") || name.contains("ballot") ||
         name.ends_with("elect") || name.ends_with("broadcast_first") || name.contains("clustered");
}

void addInputs(Inputs &found, const Loop &loop) {
  for (size_t next = 0; next < found.size(); ++next)
    for (const Value *operand : found[next]->operand_values())
      if (const auto *source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        found.insert(source);
}

bool leavesByCount(const BasicBlock &exiting, const Loop &loop) {
  Inputs inputs;
  inputs.insert(exiting.getTerminator());
  addInputs(inputs, loop);
  return (&exiting == loop.getHeader() || loop.isLoopLatch(&exiting)) &&
         any_of(inputs, IsaPred<PHINode>) &&
         none_of(inputs, std::mem_fn(&Instruction::mayReadFromMemory));
}

/// Whether subgroup operations decide who leaves, and the loop has none for any other purpose.
bool onlyChoosesLanes(const Loop &loop, ArrayRef<Loop::Edge> exits) {
  Inputs inputs;
  for (const Loop::Edge &exit : exits)
    inputs.insert(exit.first->getTerminator());
  addInputs(inputs, loop);
  bool chooses = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (isSubgroupOperation(instruction)) {
        if (!inputs.contains(&instruction) || !allowsAnyLanes(instruction))
          return false;
        chooses = true;
      }
  return chooses;
}

Instruction *lastOperationOfSomeLanes(BasicBlock &block) {
  Instruction *last = nullptr;
  for (Instruction &instruction : block)
    if (isSubgroupOperation(instruction) && allowsAnyLanes(instruction))
      last = &instruction;
    else if (isSubgroupOperation(instruction) || builtinCalledBy(instruction).ends_with("barrier"))
      break;
  return last;
}

SmallVector<BasicBlock *> guessLeavingBlocks(const Loop &loop, const DominatorTree &tree) {
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  const bool choosesLanes = onlyChoosesLanes(loop, exits);
  const bool counts =
      any_of(exits, [&](const Loop::Edge &exit) { return leavesByCount(*exit.first, loop); });
  SmallVector<BasicBlock *> blocks;
  for (auto [from, to] : exits) {
    if (to->getUniquePredecessor() != from || leavesByCount(*from, loop))
      continue;
    SmallVector<BasicBlock *> behind = {to};
    // With no other exit to meet, all the rest of the function is behind this one.
    if (counts)
      tree.getDescendants(to, behind);
    if (counts || choosesLanes)
      append_range(blocks, behind);
  }
  return blocks;
}

} // namespace

StringRef builtinCalledBy(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() ? ir::baseName(callee->getName()) : "";
}

bool isSubgroupOperation(const Instruction &instruction) {
  const StringRef name = builtinCalledBy(instruction);
  return (name.contains("sub_group_") && !name.starts_with("get_")) ||
         name.starts_with("__spirv_GroupNonUniform") || name.starts_with("__spirv_Subgroup");
}

std::vector<LoopTie> findLeavingOperations(const Loop &loop, const DominatorTree &tree,
                                           Diagnostics *warnings) {
  std::vector<LoopTie> ties;
  for (BasicBlock *block : guessLeavingBlocks(loop, tree))
    if (Instruction *last = lastOperationOfSomeLanes(*block)) {
      ties.push_back({last, loop.getHeader(), /*isAwaited=*/false});
      if (warnings)
        warnings->warning(ir::locationOf(*last),
                          "'" + builtinCalledBy(*last).str() + "' in '" +
                              block->getParent()->getName().str() +
                              "' is taken to be inside the loop before it, since optimized IR does "
                              "not say; unoptimized IR does");
    }
  return ties;
}

} // namespace clast::transforms
