#include "compiler/lower/transforms/dynamic_local_memory.h"

#include "compiler/ir/calls.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/signatures.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool isDynamicArray(const Value *value) {
  const auto *variable = dyn_cast<GlobalVariable>(value);
  return variable && variable->isDeclaration() && variable->getAddressSpace() == ir::Local &&
         variable->getValueType()->isArrayTy() && variable->getValueType()->isEmptyTy();
}

void describeLastArgument(Function &kernel) {
  LLVMContext &context = kernel.getContext();
  auto text = [&](StringRef words) -> Metadata * { return MDString::get(context, words); };
  const std::pair<StringRef, Metadata *> entries[] = {
      {"kernel_arg_addr_space",
       ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), ir::Local))},
      {"kernel_arg_access_qual", text("none")},
      {"kernel_arg_type", text("char*")},
      {"kernel_arg_base_type", text("char*")},
      {"kernel_arg_type_qual", text("")},
      {"kernel_arg_name", text("shared")}};
  for (auto [kind, entry] : entries)
    if (const MDNode *list = kernel.getMetadata(kind)) {
      SmallVector<Metadata *> longer(list->operands());
      longer.push_back(entry);
      kernel.setMetadata(kind, MDNode::get(context, longer));
    }
}

Argument *lastParameterOf(Function &function) { return function.getArg(function.arg_size() - 1); }

Function *addParameter(Function &function) {
  SmallVector<Type *> types(function.getFunctionType()->params());
  types.push_back(PointerType::get(function.getContext(), ir::Local));
  Function *longer =
      ir::moveBody(function, FunctionType::get(function.getReturnType(), types, false));
  for (auto [before, after] : zip(function.args(), longer->args()))
    before.replaceAllUsesWith(&after);
  function.eraseFromParent();
  lastParameterOf(*longer)->setName("shared");
  if (ir::isKernel(*longer)) {
    describeLastArgument(*longer);
  } else {
    // Another module would call it without the parameter.
    longer->setVisibility(GlobalValue::DefaultVisibility);
    longer->setLinkage(GlobalValue::InternalLinkage);
  }
  return longer;
}

void passOn(CallInst &call, Function &callee) {
  SmallVector<Value *> arguments(call.args());
  arguments.push_back(lastParameterOf(*call.getFunction()));
  IRBuilder<> builder(&call);
  ir::replaceCall(call, ir::emitCall(builder, &callee, arguments));
}

} // namespace

void passDynamicLocalMemory(Module &module, Diagnostics &diagnostics) {
  SmallVector<Constant *> arrays(
      make_filter_range(make_pointer_range(module.globals()), isDynamicArray));
  if (arrays.empty())
    return;
  convertUsersOfConstantsToInstructions(arrays);
  SmallVector<Function *> users = ir::functionsReaching(module, [](const Instruction &instruction) {
                                    return any_of(instruction.operand_values(), isDynamicArray);
                                  }).takeVector();
  for (Function *function : users)
    if (function->hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true))
      return diagnostics.error(ir::locationOf(*function),
                               "'" + function->getName().str() +
                                   "' uses extern __shared__ memory, so it cannot be called "
                                   "through a pointer in a module for OpenCL");

  for (Function *&function : users)
    function = addParameter(*function);
  for (Function *function : users)
    for (CallInst *call : ir::callsTo(*function))
      passOn(*call, *function);
  for (Constant *array : arrays) {
    for (Use &use : make_early_inc_range(array->uses()))
      if (auto *user = dyn_cast<Instruction>(use.getUser()))
        use = lastParameterOf(*user->getFunction());
    if (array->use_empty())
      cast<GlobalVariable>(array)->eraseFromParent();
  }
}

} // namespace clast::transforms
