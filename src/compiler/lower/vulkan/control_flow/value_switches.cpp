#include "compiler/lower/vulkan/control_flow/value_switches.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned manyCalls = 16;
constexpr unsigned mostCases = 4;
constexpr size_t longestArm = 4;

bool isCheap(const Instruction &instruction) {
  return instruction.getType()->isIntOrIntVectorTy() &&
         isa<BinaryOperator, CastInst>(instruction) && !instruction.isIntDivRem();
}

bool isNeverTaken(const BasicBlock *arm) { return isa<UnreachableInst>(arm->front()); }

/// The block in which all arms meet at once, and take a single value; otherwise null.
BasicBlock *joinOf(SwitchInst &choice) {
  BasicBlock *join = nullptr;
  for (BasicBlock *arm : successors(&choice)) {
    if (isNeverTaken(arm))
      continue;
    const bool computes = arm->getUniquePredecessor() && arm->getSingleSuccessor() &&
                          arm->size() <= longestArm && all_of(drop_end(*arm), isCheap);
    BasicBlock *end = computes ? arm->getSingleSuccessor() : arm;
    if (join && join != end)
      return nullptr;
    join = end;
  }
  const bool takesValue =
      join && hasSingleElement(join->phis()) && join->front().getType()->isIntOrIntVectorTy();
  auto comesFromChoice = [&](const BasicBlock *source) {
    return source == choice.getParent() || source->getUniquePredecessor() == choice.getParent();
  };
  return takesValue && all_of(predecessors(join), comesFromChoice) ? join : nullptr;
}

void flatten(SwitchInst &choice, BasicBlock &join) {
  BasicBlock *block = choice.getParent();
  auto &phi = cast<PHINode>(join.front());
  IRBuilder<> builder(&choice);
  auto valueOf = [&](BasicBlock *arm) {
    if (arm == &join)
      return phi.getIncomingValueForBlock(block);
    block->splice(choice.getIterator(), arm, arm->begin(), arm->getTerminator()->getIterator());
    return phi.getIncomingValueForBlock(arm);
  };
  Value *result =
      isNeverTaken(choice.getDefaultDest()) ? nullptr : valueOf(choice.getDefaultDest());
  for (auto &option : choice.cases()) {
    if (isNeverTaken(option.getCaseSuccessor()))
      continue;
    Value *value = valueOf(option.getCaseSuccessor());
    result = result ? builder.CreateSelect(
                          builder.CreateICmpEQ(choice.getCondition(), option.getCaseValue()), value,
                          result)
                    : value;
  }
  phi.replaceAllUsesWith(result);
  phi.eraseFromParent();
  builder.CreateBr(&join);
  choice.eraseFromParent();
}

} // namespace

void flattenValueSwitches(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration() || !function.hasNUsesOrMore(manyCalls))
      continue;
    for (BasicBlock &block : function)
      if (auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
          choice && choice->getNumCases() <= mostCases)
        if (BasicBlock *join = joinOf(*choice); join && join != &block)
          flatten(*choice, *join);
    removeUnreachableBlocks(function);
  }
}

} // namespace clast::vulkan
