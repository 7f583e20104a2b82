#include "vulkan/prepare.h"

#include "ir/call_graph.h"
#include "ir/primitives.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

std::string quoted(const GlobalValue &global) {
  StringRef name = global.getName();
  name.consume_front("__clang_ocl_kern_imp_");
  return "'" + demangle(name) + "'";
}

void internalize(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (GlobalObject &global : module.global_objects()) {
    auto *function = dyn_cast<Function>(&global);
    global.setComdat(nullptr);
    if (global.isDeclaration() || global.getName() == "llvm.global_ctors")
      continue;
    global.setVisibility(GlobalValue::DefaultVisibility);
    global.setLinkage(function && ir::isKernel(*function) ? GlobalValue::ExternalLinkage
                                                          : GlobalValue::InternalLinkage);
  }
}

void checkInstruction(const Instruction &instruction, Diagnostics &diagnostics) {
  const char *problem = nullptr;
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    if (call->isInlineAsm())
      problem = "inline assembly is not supported";
    else if (isa<Function>(call->getCalledOperand()) && !call->getCalledFunction())
      problem = "this call does not match the function's definition";
    else if (!call->getCalledFunction())
      problem = "a call through a pointer is not supported";
  } else if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    if (!isa<ConstantInt>(variable->getArraySize()))
      problem = "an array of variable size is not supported";
  }
  if (instruction.isTerminator() &&
      !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction))
    problem = "exceptions and computed jumps are not supported";
  if (problem)
    diagnostics.error(ir::locationOf(instruction), problem);
}

void zeroVariables(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || variable->getAllocatedType()->isTargetExtTy())
      continue;
    Type *type = variable->getAllocatedType();
    IRBuilder<> builder(variable->getNextNode());
    if (type->isAggregateType() || variable->isArrayAllocation())
      builder.CreateMemSet(variable, builder.getInt8(0),
                           *variable->getAllocationSize(function.getDataLayout()),
                           variable->getAlign());
    else
      builder.CreateAlignedStore(Constant::getNullValue(type), variable, variable->getAlign());
  }
}

} // namespace

void closeProgram(Module &module, const Options &options, Diagnostics &diagnostics) {
  if (options.interface.physicalStorageBuffers &&
      (module.getDataLayout().getPointerSizeInBits() != 64 || !options.device.int64))
    diagnostics.error({module.getSourceFileName()},
                      "-physical-storage-buffers needs -arch=spir64 and 64-bit integers");
  internalize(module);
  ir::eraseUnused(module);

  std::vector<CallBase *> recursiveCalls;
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module), &recursiveCalls))
    for (Instruction &instruction : instructions(function))
      checkInstruction(instruction, diagnostics);
  for (CallBase *call : recursiveCalls)
    diagnostics.error(ir::locationOf(*call), "recursion is not supported: this calls " +
                                                 quoted(*call->getCalledFunction()) +
                                                 ", which leads back here");
  if (options.zeroPrivateVariables && !diagnostics.hasErrors())
    for_each(module, zeroVariables);
}

void checkCallsAreDefined(Module &module, Diagnostics &diagnostics) {
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic() && !ir::asPrimitive(function))
      for (User *user : function.users())
        if (auto *call = dyn_cast<Instruction>(user))
          diagnostics.error(ir::locationOf(*call), "undefined function " + quoted(function));
}

} // namespace clast::vulkan
