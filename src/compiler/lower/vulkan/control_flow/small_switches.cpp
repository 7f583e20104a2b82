#include "compiler/lower/vulkan/control_flow/small_switches.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned mostCases = 4;

/// Leaves the phis of `target` one edge in place of all that came from `old`.
void moveEdges(BasicBlock &target, BasicBlock *old, BasicBlock *source) {
  for (PHINode &phi : target.phis()) {
    Value *value = phi.getIncomingValueForBlock(old);
    phi.removeIncomingValueIf([&](unsigned index) { return phi.getIncomingBlock(index) == old; },
                              /*DeletePHIIfEmpty=*/false);
    phi.addIncoming(value, source);
  }
}

void expand(SwitchInst &choice) {
  IRBuilder<> builder(&choice);
  BasicBlock *otherwise = choice.getDefaultDest();
  SmallMapVector<BasicBlock *, Value *, mostCases> tests;
  for (auto &option : choice.cases()) {
    if (option.getCaseSuccessor() == otherwise)
      continue;
    Value *matches = builder.CreateICmpEQ(choice.getCondition(), option.getCaseValue());
    Value *&test = tests[option.getCaseSuccessor()];
    test = test ? builder.CreateOr(test, matches) : matches;
  }
  if (tests.empty())
    return;

  BasicBlock *first = choice.getParent();
  BasicBlock *block = first;
  choice.eraseFromParent();
  for (auto [target, test] : tests) {
    const bool isLast = target == tests.back().first;
    BasicBlock *next = isLast ? otherwise
                              : BasicBlock::Create(block->getContext(), "", block->getParent(),
                                                   block->getNextNode());
    builder.SetInsertPoint(block);
    builder.CreateCondBr(test, target, next);
    moveEdges(*target, first, block);
    if (isLast)
      moveEdges(*otherwise, first, block);
    block = next;
  }
}

} // namespace

void expandSmallSwitches(Module &module) {
  for (Function &function : module)
    for (BasicBlock &block : function)
      if (auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
          choice && choice->getNumCases() <= mostCases &&
          !choice->hasMetadata(LLVMContext::MD_loop))
        expand(*choice);
}

} // namespace clast::vulkan
