#include "compiler/import/llvm_ir/passes.h"
#include "compiler/ir/calls.h"

using namespace llvm;

namespace clast::normalize {
namespace {

/// The number inside structs of one member each, or null.
Type *wrappedNumber(Type *type) {
  while (type && type->isStructTy() && type->getStructNumElements() == 1)
    type = type->getStructElementType(0);
  return type && (type->isIntegerTy() || type->isFloatingPointTy()) ? type : nullptr;
}

void rewriteExtract(CallInst &call) {
  Type *component = call.arg_size() == 3 ? wrappedNumber(call.getParamStructRetType(0)) : nullptr;
  if (!component)
    return;
  IRBuilder<> builder(&call);
  Value *result = ir::emitOverloadedCall(builder, "__spirv_VectorExtractDynamic", component,
                                         {call.getArgOperand(1), call.getArgOperand(2)});
  builder.CreateAlignedStore(result, call.getArgOperand(0), call.getParamAlign(0));
  call.eraseFromParent();
}

void rewriteInsert(CallInst &call) {
  Type *component = call.arg_size() == 3 ? wrappedNumber(call.getParamByValType(1)) : nullptr;
  if (!component)
    return;
  IRBuilder<> builder(&call);
  Value *value = builder.CreateAlignedLoad(component, call.getArgOperand(1), call.getParamAlign(1));
  ir::replaceCall(call,
                  ir::emitOverloadedCall(builder, "__spirv_VectorInsertDynamic", call.getType(),
                                         {call.getArgOperand(0), value, call.getArgOperand(2)}));
}

} // namespace

void passComponentsByValue(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    StringRef name = ir::baseName(function.getName());
    bool extracts = name == "__spirv_VectorExtractDynamic";
    if (!function.isDeclaration() || (!extracts && name != "__spirv_VectorInsertDynamic"))
      continue;
    for (CallInst *call : ir::callsTo(function))
      extracts ? rewriteExtract(*call) : rewriteInsert(*call);
    if (function.use_empty())
      function.eraseFromParent();
  }
}

} // namespace clast::normalize
