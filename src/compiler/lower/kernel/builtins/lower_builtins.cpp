#include "compiler/import/llvm_ir/normalize.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/builtins/table.h"
#include "compiler/lower/kernel/builtins/builtin.h"
#include "compiler/lower/kernel/kernel.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::kernel {
namespace {

Value *lowerWorkItemFunction(Builtin &builtin) {
  using dialect::WorkItemFunction;
  ArrayRef<WorkItemFunction> table = dialect::workItemFunctions();
  const auto *function = std::ranges::find(table, builtin.name, &WorkItemFunction::name);
  if (function == table.end() || !builtin.resultType->isIntOrIntVectorTy())
    return nullptr;
  Type *size = builtin.getIntPtrTy(builtin.call.getDataLayout());
  if (function->shape != WorkItemFunction::SizePerDimension) {
    Type *word = builtin.getInt32Ty();
    Type *type = function->shape == WorkItemFunction::Mask   ? FixedVectorType::get(word, 4)
                 : function->shape == WorkItemFunction::Size ? size
                                                             : word;
    return builtin.CreateZExtOrTrunc(builtin.builtInVariable(function->builtIn, type),
                                     builtin.resultType);
  }
  if (!builtin.takes("u"))
    return nullptr;
  Value *beyond = ConstantInt::get(builtin.resultType, function->beyond);
  Value *exists = builtin.CreateICmpULT(builtin[0], ConstantInt::get(builtin[0]->getType(), 3));
  if (exists == builtin.getFalse())
    return beyond;
  Value *all = builtin.builtInVariable(function->builtIn, FixedVectorType::get(size, 3));
  Value *lane =
      builtin.CreateSelect(exists, builtin[0], ConstantInt::get(builtin[0]->getType(), 0));
  Value *one =
      builtin.CreateZExtOrTrunc(builtin.CreateExtractElement(all, lane), builtin.resultType);
  return exists == builtin.getTrue() ? one : builtin.CreateSelect(exists, one, beyond);
}

Value *lowerAddressSpaceFunction(Builtin &builtin) {
  if (!builtin.takes("p"))
    return nullptr;
  if (builtin.name == "get_fence")
    return dialect::flagsOfSemantics(
        builtin,
        builtin.instruction(spv::OpGenericPtrMemSemantics, builtin.getInt32Ty(), {builtin[0]}));
  if (!is_contained({"__to_global", "__to_local", "__to_private"}, builtin.name) ||
      !builtin.resultType->isPointerTy())
    return nullptr;
  return builtin.instruction(spv::OpGenericCastToPtrExplicit, builtin.resultType, {builtin[0]});
}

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

Value *lowerPrintf(Builtin &builtin) {
  if (builtin.name != "printf" || builtin.size() == 0)
    return nullptr;
  Arguments arguments = builtin.arguments();
  for (TypedArgument &argument : arguments)
    if (GlobalVariable *string = inConstantMemory(argument.value))
      argument = string;
  return builtin.extended("printf", builtin.getInt32Ty(), arguments);
}

/// These need an extension or SPIR-V 1.6, and a few instructions do the same.
bool isExpandedInPlace(const Function &declaration) {
  StringRef name = ir::baseName(declaration.getName());
  return name.starts_with("bitfield_") || name == "bit_reverse" || name.starts_with("arm_dot") ||
         (name.starts_with("dot") && declaration.getReturnType()->isIntegerTy());
}

bool enqueuesOnDevice(StringRef name) {
  return name.starts_with("__enqueue_kernel") || name.starts_with("__get_kernel_") ||
         name.starts_with("ndrange_");
}

/// Only Clang's own names for keywords, and printf, are not mangled.
std::optional<ir::MangledName> builtinNameOf(const Function &declaration) {
  StringRef symbol = declaration.getName().split('.').first;
  if (symbol.starts_with("__") || symbol == "printf")
    return ir::MangledName{symbol};
  std::optional<ir::MangledName> name = ir::demangle(symbol);
  return name && (name->parameters.size() == declaration.arg_size()) ? name : std::nullopt;
}

void lowerCall(CallInst &call, const ir::MangledName &name, const Options &options) {
  Builtin builtin(call, name, options);
  for (auto lower :
       {lowerWorkItemFunction, lowerAddressSpaceFunction, lowerPrintf, lowerSynchronization,
        lowerGroupFunction, lowerImageFunction, lowerArithmetic}) {
    Value *result = lower(builtin);
    if (!result)
      continue;
    if (!call.getType()->isVoidTy() && result->getType() != call.getType())
      return;
    SmallVector<WeakTrackingVH> casts;
    for (Value *argument : call.args())
      if (isa<AddrSpaceCastInst>(argument))
        casts.push_back(argument);
    dialect::replaceCall(call, result);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(casts);
    return;
  }
}

void lowerCallsOf(Function &declaration, const Options &options, Diagnostics &diagnostics) {
  if (std::optional<dialect::SpirvFunction> function =
          dialect::parseSpirvFunction(declaration.getName())) {
    if (function->instruction->name == "printf")
      for (CallInst *call : dialect::callsTo(declaration))
        lowerCall(*call, {"printf"}, options);
    return adaptSpirvCalls(declaration, *function);
  }
  if (isExpandedInPlace(declaration)) {
    Options plain = options;
    plain.device.integerDotProduct = false;
    return builtins::expandCallsOf(declaration, plain, diagnostics);
  }
  std::optional<ir::MangledName> name = builtinNameOf(declaration);
  if (!name)
    return;
  for (CallInst *call : dialect::callsTo(declaration))
    if (enqueuesOnDevice(name->name))
      diagnostics.error(ir::locationOf(*call), "device-side enqueue is not supported");
    else
      lowerCall(*call, *name, options);
}

} // namespace

void lowerBuiltins(Module &module, const Options &options, Diagnostics &diagnostics) {
  normalize::rewriteSpirvVariables(module, diagnostics);
  SmallVector<Function *> declarations;
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic())
      declarations.push_back(&function);
  for (Function *declaration : declarations)
    lowerCallsOf(*declaration, options, diagnostics);
  for (Function &function : module)
    lowerAtomicInstructions(function, options);
}

} // namespace clast::kernel
