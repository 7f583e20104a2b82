#include "compiler/ir/empty_assembly.h"

#include "compiler/ir/conventions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::ir {
namespace {

/// The point of passing a float through assembly is that fast math cannot rearrange across it.
Value *throughVolatile(IRBuilder<> &builder, Value *value) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  Value *variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(value->getType());
  builder.CreateStore(value, variable, /*isVolatile=*/true);
  return builder.CreateLoad(value->getType(), variable, /*isVolatile=*/true);
}

Value *outputFrom(IRBuilder<> &builder, Value *input, Type *type) {
  if (!input)
    return Constant::getNullValue(type);
  Value *output = input->getType()->isIntegerTy() && type->isIntegerTy()
                      ? builder.CreateZExtOrTrunc(input, type)
                      : builder.CreateBitOrPointerCast(input, type);
  return type->isFPOrFPVectorTy() ? throughVolatile(builder, output) : output;
}

void replace(CallInst &call, const InlineAsm &assembly) {
  const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  SmallVector<Value *> arguments;
  bool touchesSharedMemory = false;
  unsigned next = 0;
  for (const InlineAsm::ConstraintInfo &constraint : constraints) {
    arguments.push_back(constraint.hasArg() ? call.getArgOperand(next++) : nullptr);
    touchesSharedMemory |=
        is_contained(constraint.Codes, "{memory}") ||
        (constraint.isIndirect && arguments.back()->getType()->getPointerAddressSpace() != Private);
  }

  IRBuilder<> builder(&call);
  if (touchesSharedMemory)
    builder.CreateFence(AtomicOrdering::AcquireRelease,
                        call.getContext().getOrInsertSyncScopeID("workgroup"));
  auto *several = dyn_cast<StructType>(call.getType());
  Value *result = several ? PoisonValue::get(several) : nullptr;
  unsigned index = 0;
  for (const InlineAsm::ConstraintInfo &constraint : constraints) {
    if (constraint.Type != InlineAsm::isOutput || constraint.isIndirect)
      continue;
    Value *input = constraint.hasMatchingInput() ? arguments[constraint.MatchingInput] : nullptr;
    Value *output =
        outputFrom(builder, input, several ? several->getElementType(index) : call.getType());
    result = several ? builder.CreateInsertValue(result, output, index++) : output;
  }
  if (result)
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace

void replaceEmptyAssembly(Module &module) {
  if (StringRef(module.getModuleInlineAsm()).trim().empty())
    module.setModuleInlineAsm("");
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (assembly && assembly->getAsmString().trim().empty())
        replace(*call, *assembly);
    }
}

} // namespace clast::ir
