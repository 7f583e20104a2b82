#include "compiler/ir/annotations.h"

#include "compiler/ir/mangling.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::ir {

Sizing sizingOf(const Value &value) {
  const auto *variable = dyn_cast<AllocaInst>(&value);
  if (!variable || isa<ConstantInt>(variable->getArraySize()))
    return Sizing::Fixed;
  const auto *length = dyn_cast<CallInst>(variable->getArraySize());
  return length && variable->getParent()->isEntryBlock() &&
                 baseName(length->getCalledOperand()->getName()) == "__spirv_SpecConstant"
             ? Sizing::BySpecialization
             : Sizing::AtRunTime;
}

} // namespace clast::ir
