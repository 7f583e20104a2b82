#include "compiler/ir/enumerations.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// OpenCL wants printf's strings in constant memory. C++ passes them as generic pointers, and other
/// languages keep them elsewhere. Null for anything but a constant string.
GlobalVariable *inConstantMemory(Value *pointer) {
  auto *string = dyn_cast<GlobalVariable>(pointer->stripPointerCasts());
  if (!string || string->getAddressSpace() == ir::Constant)
    return string;
  if (StringRef text; !getConstantStringInfo(string, text))
    return nullptr;
  return new GlobalVariable(*string->getParent(), string->getValueType(), true,
                            GlobalValue::InternalLinkage, string->getInitializer(), "", nullptr,
                            GlobalValue::NotThreadLocal, ir::Constant);
}

} // namespace

Value *writePrintf(Call &call) {
  Operands operands = operandsOf(call);
  for (TypedArgument &operand : operands)
    if (GlobalVariable *string = inConstantMemory(operand.value))
      operand = string;
  return emitExtended(call, "printf", call.getInt32Ty(), operands);
}

Value *writeGetFence(Call &call) {
  return ir::flagsOfSemantics(
      call, emitInstruction(call, spv::OpGenericPtrMemSemantics, call.getInt32Ty(), {call[0]}));
}

} // namespace clast::builtins
