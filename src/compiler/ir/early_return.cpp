#include "compiler/ir/early_return.h"

using namespace llvm;

namespace clast::ir {

void returnEarlyIf(Function &kernel, function_ref<Value *(IRBuilderBase &)> emitCondition) {
  BasicBlock &entry = kernel.getEntryBlock();
  for (Instruction &instruction : make_early_inc_range(entry))
    if (isa<AllocaInst>(instruction) && &instruction != &entry.front())
      instruction.moveBefore(entry.begin());
  BasicBlock *body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  entry.getTerminator()->eraseFromParent();
  BasicBlock *exit = BasicBlock::Create(kernel.getContext(), "", &kernel);
  ReturnInst::Create(kernel.getContext(), exit);

  IRBuilder<> builder(&entry);
  builder.CreateCondBr(emitCondition(builder), exit, body);
}

} // namespace clast::ir
