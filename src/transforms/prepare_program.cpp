#include "transforms/prepare_program.h"

#include "ir/call_graph.h"
#include "ir/conventions.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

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

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

void checkProgram(Module &module, Diagnostics &diagnostics) {
  std::vector<CallBase *> recursiveCalls;
  for (Function *function : ir::calleesFirst(ir::exportsOf(module), &recursiveCalls))
    for (Instruction &instruction : instructions(function))
      checkInstruction(instruction, diagnostics);
  for (CallBase *call : recursiveCalls)
    diagnostics.error(ir::locationOf(*call), "recursion is not supported: this calls '" +
                                                 demangle(call->getCalledFunction()->getName()) +
                                                 "', which leads back here");
}

void zeroPrivateVariables(Module &module) { for_each(module, zeroVariables); }

} // namespace clast::transforms
