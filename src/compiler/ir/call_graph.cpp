#include "compiler/ir/call_graph.h"

#include "compiler/ir/conventions.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::ir {

Function *definedCallee(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

std::vector<Function *> calleesFirst(ArrayRef<Function *> roots,
                                     std::vector<CallBase *> *recursiveCalls) {
  std::vector<Function *> order;
  DenseMap<Function *, bool> finished;
  SmallVector<std::pair<Function *, inst_iterator>> path;
  auto enter = [&](Function *function) {
    if (finished.try_emplace(function, false).second)
      path.emplace_back(function, inst_begin(function));
  };
  for (Function *root : roots) {
    enter(root);
    while (!path.empty()) {
      auto &[function, position] = path.back();
      if (position == inst_end(function)) {
        finished[function] = true;
        order.push_back(function);
        path.pop_back();
        continue;
      }
      Instruction &instruction = *position++;
      Function *callee = definedCallee(instruction);
      if (!callee)
        continue;
      if (recursiveCalls && !finished.lookup_or(callee, true))
        recursiveCalls->push_back(cast<CallBase>(&instruction));
      enter(callee);
    }
  }
  return order;
}

InlinedSizes inlinedSizes(ArrayRef<Function *> roots) {
  InlinedSizes sizes;
  for (const Function *function : calleesFirst(roots)) {
    uint64_t size = 0;
    for (const Instruction &instruction : instructions(function))
      size = SaturatingAdd<uint64_t>(size, sizes.lookup(definedCallee(instruction)), 1);
    sizes[function] = size;
  }
  return sizes;
}

std::vector<Function *> kernelsOf(Module &module) {
  std::vector<Function *> kernels;
  for (Function &function : module)
    if (isKernel(function))
      kernels.push_back(&function);
  return kernels;
}

std::vector<Function *> exportsOf(Module &module) {
  std::vector<Function *> exports;
  for (Function &function : module)
    if (!function.isDeclaration() &&
        (isKernel(function) || !function.hasLocalLinkage() || function.hasAddressTaken()))
      exports.push_back(&function);
  return exports;
}

void eraseUnused(Module &module) {
  SmallPtrSet<llvm::Constant *, 32> used;
  SmallVector<llvm::Constant *> pending;
  auto use = [&](Value *value) {
    auto *constant = dyn_cast_or_null<llvm::Constant>(value);
    if (constant && !isa<ConstantData>(constant) && used.insert(constant).second)
      pending.push_back(constant);
  };
  for (GlobalValue &global : module.global_values()) {
    auto *function = dyn_cast<Function>(&global);
    if ((function && isKernel(*function)) || !(global.isDeclaration() || global.hasLocalLinkage()))
      use(&global);
  }
  while (!pending.empty()) {
    llvm::Constant *constant = pending.pop_back_val();
    for_each(constant->operand_values(), use);
    if (auto *function = dyn_cast<Function>(constant))
      for (Instruction &instruction : instructions(function))
        for_each(instruction.operand_values(), use);
  }

  SmallVector<GlobalValue *> unused;
  for (GlobalValue &global : module.global_values())
    if (!used.contains(&global))
      unused.push_back(&global);
  for (GlobalValue *global : unused) {
    if (auto *function = dyn_cast<Function>(global))
      function->dropAllReferences();
    else if (auto *variable = dyn_cast<GlobalVariable>(global))
      variable->dropAllReferences();
    else
      global->dropAllReferences();
  }
  for (GlobalValue *global : unused) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
}

} // namespace clast::ir
