#include "compiler/import/llvm_ir/handle_types.h"
#include "compiler/import/llvm_ir/passes.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/signatures.h"
#include "compiler/ir/types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace clast::normalize {
namespace {

AttributeList withoutHandleAttributes(AttributeList attributes, FunctionType *type) {
  for (auto [index, part] : enumerate(type->subtypes()))
    if (part->isTargetExtTy())
      attributes = attributes.removeAttributesAtIndex(type->getContext(), index);
  return attributes;
}

Value *convertOperand(Use &operand, TargetExtType *handle) {
  Value *value = operand.get();
  if (isa<UndefValue>(value))
    return PoisonValue::get(handle);
  if (isa<ConstantPointerNull>(value))
    return handle->hasProperty(TargetExtType::HasZeroInit) ? Constant::getNullValue(handle)
                                                           : PoisonValue::get(handle);
  if (auto *cast = dyn_cast<Operator>(value); cast && cast->getOpcode() == Instruction::IntToPtr)
    value = cast->getOperand(0);
  if (auto *load = dyn_cast<LoadInst>(value))
    if (auto *variable = dyn_cast<GlobalVariable>(load->getPointerOperand()->stripPointerCasts());
        variable && variable->hasInitializer() && variable->getValueType() == load->getType())
      value = variable->getInitializer();
  if (!value->getType()->isIntegerTy() || !ir::isHandle(handle, "Sampler"))
    return operand.get();

  auto *user = cast<Instruction>(operand.getUser());
  auto *phi = dyn_cast<PHINode>(user);
  IRBuilder<> builder(isa<Constant>(value) ? &*user->getFunction()->getEntryBlock().begin()
                      : phi                ? phi->getIncomingBlock(operand)->getTerminator()
                                           : user);
  return ir::emitCall(builder, ir::samplerInitializer, handle,
                      {builder.CreateZExtOrTrunc(value, builder.getInt32Ty())});
}

/// The parameters already have their new types.
void replaceSignature(Function &function, Type *result) {
  SmallVector<Type *> parameters;
  for (Argument &parameter : function.args())
    parameters.push_back(parameter.getType());
  auto *type = FunctionType::get(result, parameters, function.isVarArg());
  if (type == function.getFunctionType())
    return;
  Function *retyped = ir::moveBody(function, type);
  retyped->setAttributes(withoutHandleAttributes(function.getAttributes(), type));
  for (auto [before, after] : zip(function.args(), retyped->args()))
    before.replaceAllUsesWith(&after);
  function.eraseFromParent();
}

std::string nameForTypes(StringRef symbol, FunctionType *type) {
  std::optional<ir::MangledName> mangled = ir::demangle(symbol);
  if (!mangled || mangled->parameters.size() != type->getNumParams() ||
      !(mangled->name.contains("image") || mangled->name.starts_with("__spirv_")))
    return symbol.str();
  for (auto [parameter, actual] : zip(mangled->parameters, type->params()))
    if (actual->isTargetExtTy())
      parameter = ir::mangledTypeOf(actual);
  return ir::mangle(mangled->name, mangled->parameters);
}

class Retyper {
public:
  explicit Retyper(Module &module) : module(module) {}

  void run(const HandleTypes &handles) {
    for (auto [use, handle] : handles.operands) {
      Use &operand = *const_cast<Use *>(use);
      operand = convertOperand(operand, handle);
    }
    for (auto [value, handle] : handles.values)
      if (!isa<Function>(value))
        const_cast<Value *>(value)->mutateType(handle);
    for (Function &function : make_early_inc_range(module))
      if (Type *result = handles.values.lookup(&function); !function.isDeclaration())
        replaceSignature(function, result ? result : function.getReturnType());
    for (Function &function : module)
      for (Instruction &instruction : make_early_inc_range(instructions(function)))
        update(instruction);
    for (Function *stale : make_first_range(oldNames))
      if (stale->use_empty())
        stale->eraseFromParent();
  }

private:
  void update(Instruction &instruction) {
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
      updateCall(*call);
    } else if (!instruction.getType()->isTargetExtTy()) {
      return;
    } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      load->dropUnknownNonDebugMetadata();
      auto *variable = dyn_cast<AllocaInst>(load->getPointerOperand()->stripPointerCasts());
      if (variable && !variable->getAllocatedType()->isAggregateType())
        variable->setAllocatedType(load->getType());
    } else if (isa<CastInst>(instruction) &&
               instruction.getOperand(0)->getType() == instruction.getType()) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }

  void updateCall(CallInst &call) {
    auto *callee = dyn_cast<Function>(call.getCalledOperand());
    if (!callee || callee->isVarArg() || callee->isIntrinsic())
      return;
    SmallVector<Type *> parameters;
    for (Value *argument : call.args())
      parameters.push_back(argument->getType());
    auto *type = FunctionType::get(call.getType(), parameters, false);
    if (type == call.getFunctionType())
      return;
    call.setAttributes(withoutHandleAttributes(call.getAttributes(), type));
    call.mutateFunctionType(type);
    if (callee->isDeclaration())
      call.setCalledFunction(redeclare(*callee, type));
  }

  Function *redeclare(Function &callee, FunctionType *type) {
    // The old declaration gives up its name, which the new one may need.
    const std::string &name = oldNames.insert({&callee, callee.getName().str()}).first->second;
    callee.setName(name + ".old");
    Function *retyped = ir::declare(module, nameForTypes(name, type), type);
    retyped->setAttributes(withoutHandleAttributes(callee.getAttributes(), type));
    retyped->setCallingConv(callee.getCallingConv());
    return retyped;
  }

  Module &module;
  MapVector<Function *, std::string> oldNames;
};

} // namespace

void retypeHandles(Module &module, Diagnostics &diagnostics) {
  HandleTypes handles = recoverHandleTypes(module);
  if (handles.values.empty() && handles.operands.empty())
    return;
  Retyper(module).run(handles);
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream))
    diagnostics.error({module.getSourceFileName()},
                      "an image, a sampler or an event is also used as something else: " +
                          StringRef(problems).take_front(300).trim().str());
}

} // namespace clast::normalize
