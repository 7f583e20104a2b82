#include "compiler/ir/calls.h"
#include "compiler/lower/kernel/kernel.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::kernel {

void keepStackOfVariableArrays(Module &module) {
  for (Function &function : module) {
    if (none_of(instructions(function), [](const Instruction &instruction) {
          return ir::sizingOf(instruction) == ir::Sizing::AtRunTime;
        }))
      continue;
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
      if (id != Intrinsic::stacksave && id != Intrinsic::stackrestore)
        continue;
      IRBuilder<> builder(call);
      ir::replaceCall(*call, ir::emitCall(builder,
                                          id == Intrinsic::stacksave ? "__spirv_SaveMemoryINTEL"
                                                                     : "__spirv_RestoreMemoryINTEL",
                                          call->getType(), SmallVector<Value *>(call->args())));
    }
  }
}

} // namespace clast::kernel
