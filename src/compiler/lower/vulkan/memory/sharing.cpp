#include "compiler/lower/vulkan/memory/sharing.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isReachableElsewhere(AllocaInst &variable) {
  SmallSetVector<Value *, 16> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (User *user : pointers[next]->users()) {
      if (isa<PtrToIntInst>(user) || ir::definedCallee(*cast<Instruction>(user)))
        return true;
      if (user->getType()->isPointerTy())
        pointers.insert(user);
    }
  return false;
}

bool dependsOnKernel(const Instruction &instruction) {
  if (isa<PtrToIntInst, IntToPtrInst>(instruction) ||
      (isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isPointerTy()))
    return true;
  if (std::optional<ir::PrimitiveCall> call = ir::asPrimitive(instruction))
    return call->primitive >= ir::Primitive::WorkItem;
  return any_of(instruction.operand_values(), [](const Value *operand) {
    const auto *variable = dyn_cast<GlobalVariable>(operand);
    return variable && !variable->isConstant();
  });
}

} // namespace

GlobalVariable &makeGlobal(AllocaInst &variable) {
  Module &module = *variable.getModule();
  Type *bytes = ArrayType::get(Type::getInt8Ty(module.getContext()),
                               *variable.getAllocationSize(module.getDataLayout()));
  auto *global = new GlobalVariable(module, bytes, false, GlobalValue::InternalLinkage,
                                    UndefValue::get(bytes), variable.getName(), nullptr,
                                    GlobalValue::NotThreadLocal, variable.getAddressSpace());
  global->setAlignment(variable.getAlign());
  variable.replaceAllUsesWith(global);
  variable.eraseFromParent();
  return *global;
}

void makeReachableAllocasGlobal(Module &module, uint64_t largestKept) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (Instruction &instruction : make_early_inc_range(function.getEntryBlock())) {
      auto *variable = dyn_cast<AllocaInst>(&instruction);
      if (!variable)
        continue;
      uint64_t size = *variable->getAllocationSize(module.getDataLayout());
      if (size > largestKept || isReachableElsewhere(*variable))
        makeGlobal(*variable);
    }
  }
}

DenseSet<const Function *> findShareableFunctions(Module &module) {
  DenseSet<const Function *> shareable;
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    auto isShareable = [&](const Instruction &instruction) {
      const Function *callee = ir::definedCallee(instruction);
      return callee ? shareable.contains(callee) : !dependsOnKernel(instruction);
    };
    if (none_of(function->getFunctionType()->params(), IsaPred<PointerType>) &&
        all_of(instructions(function), isShareable))
      shareable.insert(function);
  }
  return shareable;
}

} // namespace clast::vulkan
