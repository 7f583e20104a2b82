#include "compiler/import/llvm_ir/handle_types.h"

#include "compiler/ir/calls.h"
#include "compiler/ir/types.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::normalize {
namespace {

bool canStandFor(const Type *type, const TargetExtType *handle) {
  return type->isPointerTy() || (type->isIntegerTy(32) && ir::isHandle(handle, "Sampler"));
}

bool onlyMoves(const Value *value) {
  return isa<PHINode, SelectInst, FreezeInst, BitCastInst, AddrSpaceCastInst>(value);
}

const Function *definitionCalledBy(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

/// The kind of handle that a built-in returns, whatever its arguments.
StringRef resultKindOf(StringRef name) {
  if (name == ir::samplerInitializer)
    return "Sampler";
  if (name.starts_with("async_work_group_") || name == "__spirv_GroupAsyncCopy")
    return "Event";
  if (name == "get_default_queue")
    return "Queue";
  if (name == "create_user_event")
    return "DeviceEvent";
  return name.starts_with("__") && name.contains("reserve_") ? "ReserveId" : "";
}

/// The position of a built-in's sampler, which old manglings show as an integer.
std::optional<unsigned> samplerPosition(const CallInst &call, StringRef name) {
  if (name == "__spirv_SampledImage" && call.arg_size() == 2)
    return 1;
  // A read without a sampler has a third argument only for a multisampled image.
  if (name.starts_with("read_image") && call.arg_size() >= 3 &&
      !call.getCalledOperand()->getName().contains("msaa"))
    return 1;
  return std::nullopt;
}

class Recovery {
public:
  explicit Recovery(const Module &module) : module(module), context(module.getContext()) {}

  HandleTypes run() {
    // Metadata knows the access qualifier, which an old mangled name leaves out.
    for (const Function &function : module)
      if (ir::isKernel(function))
        seedParameters(function);
    for (const Function &function : module)
      if (!function.isDeclaration() && !ir::isKernel(function))
        seedParameters(function);
    for (const Function &function : module)
      if (function.isDeclaration() && !function.isIntrinsic())
        seedCalls(function);
    return std::move(result);
  }

private:
  void seedParameters(const Function &function) {
    for (auto [parameter, declared] : zip(function.args(), ir::declaredTypes(function)))
      if (declared.handle)
        mark(&parameter, declared.handle);
    propagate();
  }

  void seedCalls(const Function &function) {
    StringRef name = ir::baseName(function.getName());
    SmallVector<ir::DeclaredType> declared = ir::declaredTypes(function);
    for (const User *user : function.users()) {
      const auto *call = dyn_cast<CallInst>(user);
      if (!call || call->getCalledFunction() != &function)
        continue;
      for (auto [argument, type] : zip(call->args(), declared))
        if (type.handle)
          markOperand(argument, type.handle);
      if (std::optional<unsigned> position = samplerPosition(*call, name))
        markOperand(call->getArgOperandUse(*position), ir::handleType(context, "Sampler"));
      if (StringRef kind = resultKindOf(name); !kind.empty())
        mark(call, ir::handleType(context, kind));
      propagate();
      if (name == "__spirv_SampledImage" && !call->arg_empty())
        if (TargetExtType *image = result.values.lookup(call->getArgOperand(0)))
          mark(call, ir::sampledImageType(image));
      propagate();
    }
  }

  void mark(const Value *value, TargetExtType *handle) {
    const auto *function = dyn_cast<Function>(value);
    if (canStandFor(function ? function->getReturnType() : value->getType(), handle))
      result.values.insert({value, handle});
  }

  void markOperand(const Use &operand, TargetExtType *handle) {
    const auto *load = dyn_cast<LoadInst>(operand);
    bool isLiteral = load && isa<GlobalVariable>(load->getPointerOperand()->stripPointerCasts()) &&
                     load->getType()->isIntegerTy();
    if (isa<llvm::Argument, CallInst>(operand) || onlyMoves(operand) || (load && !isLiteral))
      mark(operand, handle);
    else if (canStandFor(operand->getType(), handle))
      result.operands.insert({&operand, handle});
  }

  /// What one access to a variable reads or writes, all others do.
  void markAccesses(const Value *pointer, TargetExtType *handle) {
    SmallVector<const Value *> aliases = {pointer->stripPointerCasts()};
    if (!variables.insert(aliases.front()).second)
      return;
    while (!aliases.empty()) {
      const Value *alias = aliases.pop_back_val();
      for (const User *user : alias->users()) {
        const auto *store = dyn_cast<StoreInst>(user);
        if (store && store->getPointerOperand() == alias)
          markOperand(store->getOperandUse(0), handle);
        else if (isa<LoadInst>(user))
          mark(user, handle);
        else if (isa<BitCastInst, AddrSpaceCastInst>(user))
          aliases.push_back(user);
      }
    }
  }

  void followSources(const Value *value, TargetExtType *handle) {
    if (const auto *parameter = dyn_cast<llvm::Argument>(value)) {
      for (const User *user : parameter->getParent()->users())
        if (const auto *call = dyn_cast<CallInst>(user);
            call && call->getCalledFunction() == parameter->getParent())
          markOperand(call->getArgOperandUse(parameter->getArgNo()), handle);
    } else if (const auto *load = dyn_cast<LoadInst>(value)) {
      markAccesses(load->getPointerOperand(), handle);
    } else if (const auto *call = dyn_cast<CallInst>(value)) {
      if (const Function *callee = definitionCalledBy(*call))
        mark(callee, handle);
    } else if (const auto *function = dyn_cast<Function>(value)) {
      for (const BasicBlock &block : *function)
        if (isa<ReturnInst>(block.getTerminator()))
          markOperand(block.getTerminator()->getOperandUse(0), handle);
    } else {
      for (const Use &operand : cast<Instruction>(value)->operands())
        markOperand(operand, handle);
    }
  }

  void followUse(const Use &use, TargetExtType *handle) {
    const User *user = use.getUser();
    const auto *call = dyn_cast<CallInst>(user);
    if (call && call->isCallee(&use)) {
      mark(call, handle);
    } else if (call) {
      if (const Function *callee = definitionCalledBy(*call);
          callee && use.getOperandNo() < callee->arg_size())
        mark(callee->getArg(use.getOperandNo()), handle);
    } else if (const auto *store = dyn_cast<StoreInst>(user)) {
      markAccesses(store->getPointerOperand(), handle);
    } else if (const auto *exit = dyn_cast<ReturnInst>(user)) {
      mark(exit->getFunction(), handle);
    } else if (onlyMoves(user)) {
      mark(user, handle);
    }
  }

  void propagate() {
    for (; visited < result.values.size(); ++visited) {
      auto [value, handle] = result.values.begin()[visited];
      followSources(value, handle);
      for (const Use &use : value->uses())
        followUse(use, handle);
    }
  }

  const Module &module;
  LLVMContext &context;
  HandleTypes result;
  size_t visited = 0;
  SmallPtrSet<const Value *, 8> variables;
};

} // namespace

HandleTypes recoverHandleTypes(const Module &module) { return Recovery(module).run(); }

} // namespace clast::normalize
