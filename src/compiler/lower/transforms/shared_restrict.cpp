#include "compiler/lower/transforms/shared_restrict.h"

#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/synchronization.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Any built-in that may write all memory is taken for one that synchronizes.
bool maySynchronize(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return instruction.isAtomic() || ir::mayWait(instruction);
  const Function *callee = call->getCalledFunction();
  return (!callee || (callee->isDeclaration() && !callee->isIntrinsic())) &&
         !call->onlyReadsMemory() && !call->onlyAccessesInaccessibleMemOrArgMem();
}

} // namespace

void shareRestrictedMemory(Module &module) {
  const ir::FunctionSet synchronizing = ir::functionsReaching(module, maySynchronize);
  for (Function *function : synchronizing) {
    for (Argument &parameter : function->args())
      if (parameter.hasNoAliasAttr() && !parameter.hasStructRetAttr()) {
        parameter.removeAttr(Attribute::NoAlias);
        ir::markDistinct(parameter);
      }
    // An optimizer that inlined such a function has left its promise on each instruction.
    for (Instruction &instruction : instructions(function))
      if (isa<CallBase>(instruction) || instruction.isAtomic()) {
        instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
        instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      }
  }
}

} // namespace clast::transforms
