#include "compiler/import/llvm_ir/passes.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/decorations.h"

using namespace llvm;

namespace clast::normalize {
namespace {

/// The number inside structs of one member each, or null.
Type *wrappedNumber(Type *type) {
  while (type && type->isStructTy() && type->getStructNumElements() == 1)
    type = type->getStructElementType(0);
  return type && (type->isIntegerTy() || type->isFloatingPointTy()) ? type : nullptr;
}

void passByValue(CallInst &call, StringRef name) {
  Type *returned = call.arg_empty() ? nullptr : wrappedNumber(call.getParamStructRetType(0));
  IRBuilder<> builder(&call);
  SmallVector<ir::TypedArgument> arguments;
  bool changes = returned != nullptr;
  for (unsigned index = returned ? 1 : 0; index < call.arg_size(); ++index) {
    Value *argument = call.getArgOperand(index);
    if (Type *passed = wrappedNumber(call.getParamByValType(index))) {
      argument = builder.CreateAlignedLoad(passed, argument, call.getParamAlign(index));
      changes = true;
    }
    arguments.emplace_back(argument);
  }
  if (!changes)
    return;
  Value *result =
      ir::emitOverloadedCall(builder, name, returned ? returned : call.getType(), arguments);
  if (returned)
    builder.CreateAlignedStore(result, call.getArgOperand(0), call.getParamAlign(0));
  ir::replaceCall(call, result);
}

/// After the pointer, and the value of a store, may come a mask of memory operands and an
/// alignment.
void rewriteAccess(CallInst &call, bool stores) {
  const unsigned mask = stores ? 2 : 1;
  if (call.arg_size() < mask || !call.getArgOperand(0)->getType()->isPointerTy() ||
      stores != call.getType()->isVoidTy())
    return;
  auto literal = [&](unsigned index) {
    auto *value =
        index < call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(index)) : nullptr;
    return value ? value->getLimitedValue() : 0;
  };
  const bool isVolatile = (literal(mask) & spv::MemoryAccessVolatileMask) != 0;
  const MaybeAlign alignment(isPowerOf2_32(literal(mask + 1)) ? Lo_32(literal(mask + 1)) : 0);
  IRBuilder<> builder(&call);
  Value *pointer = call.getArgOperand(0);
  if (stores)
    builder.CreateAlignedStore(call.getArgOperand(1), pointer, alignment, isVolatile);
  ir::replaceCall(
      call,
      stores ? nullptr : builder.CreateAlignedLoad(call.getType(), pointer, alignment, isVolatile));
}

void nameBuiltInVariable(GlobalVariable &variable) {
  for (const MDNode *decoration : ir::decorationsOf(variable))
    if (ir::numberAt(decoration, 0) == spv::DecorationBuiltIn)
      if (const ir::Enumerant *known = ir::findBuiltIn(ir::numberAt(decoration, 1).value_or(~0U)))
        variable.setName("__spirv_BuiltIn" + Twine(known->name));
}

} // namespace

void respellSpirvNames(Module &module) {
  for_each(module.globals(), nameBuiltInVariable);
  for (Function &function : make_early_inc_range(module)) {
    const std::optional<ir::SpirvFunction> spirv = ir::parseSpirvFunction(function.getName());
    if (!spirv || spirv->isOpenclStd || !function.isDeclaration())
      continue;
    const StringRef name = spirv->instruction->name;
    for (CallInst *call : ir::callsTo(function))
      if (name == "Load" || name == "Store")
        rewriteAccess(*call, name == "Store");
      else if (name.starts_with("Vector") || name.contains("Group") || name.contains("Subgroup") ||
               name.contains("Construct"))
        passByValue(*call, ("__spirv_" + name).str());
    // Its first operand is the matrix's address, as that of the plain instruction is.
    if (name == "UntypedAccessChainKHR")
      function.setName("__spirv_AccessChain_" + function.getName());
    if (function.use_empty())
      function.eraseFromParent();
  }
}

} // namespace clast::normalize
