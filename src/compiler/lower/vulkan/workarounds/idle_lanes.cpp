#include "compiler/lower/vulkan/workarounds/idle_lanes.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::vulkan {

void stopIdleLanes(Module &module, const Workarounds &workarounds) {
  if (!workarounds.stopIdleLanes)
    return;
  for (Function *kernel : ir::kernelsOf(module)) {
    BasicBlock &entry = kernel->getEntryBlock();
    for (Instruction &instruction : make_early_inc_range(entry))
      if (isa<AllocaInst>(instruction) && &instruction != &entry.front())
        instruction.moveBefore(entry.begin());
    BasicBlock *body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    entry.getTerminator()->eraseFromParent();
    BasicBlock *idle = BasicBlock::Create(module.getContext(), "", kernel);
    ReturnInst::Create(module.getContext(), idle);

    IRBuilder<> builder(&entry);
    auto isPastGroup = [&](unsigned dimension) {
      Value *id = ir::emitWorkItem(builder, ir::WorkItem::LocalId, dimension);
      return builder.CreateICmpUGE(id,
                                   ir::emitWorkItem(builder, ir::WorkItem::LocalSize, dimension));
    };
    Value *pastRow = isPastGroup(0);
    builder.CreateCondBr(builder.CreateOr(pastRow, isPastGroup(2)), idle, body);
  }
}

} // namespace clast::vulkan
