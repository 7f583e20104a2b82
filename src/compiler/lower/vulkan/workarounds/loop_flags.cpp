#include "compiler/lower/vulkan/workarounds/loop_flags.h"

#include "compiler/ir/conventions.h"
#include "options/workarounds.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

void widen(PHINode &flag) {
  IRBuilder<> builder(&flag);
  Type *type = flag.getType()->getWithNewBitWidth(32);
  PHINode *number = builder.CreatePHI(type, flag.getNumIncomingValues());
  for (auto [value, source] : zip(flag.incoming_values(), flag.blocks())) {
    builder.SetInsertPoint(source->getTerminator());
    number->addIncoming(builder.CreateZExt(value, type), source);
  }
  builder.SetInsertPoint(flag.getParent()->getFirstInsertionPt());
  flag.replaceAllUsesWith(builder.CreateIsNotNull(number));
  flag.eraseFromParent();
}

} // namespace

void widenLoopFlags(Module &module, const ir::Structure &structure,
                    const Workarounds &workarounds) {
  if (!target::applies(workarounds, "widen-loop-flags"))
    return;
  for (Function &function : module)
    for (BasicBlock &block : function)
      if (structure.lookup(&block).continueTarget)
        for (PHINode &phi : make_early_inc_range(block.phis()))
          if (ir::isBool(&phi) && none_of(phi.incoming_values(), IsaPred<Constant>))
            widen(phi);
}

} // namespace clast::vulkan
