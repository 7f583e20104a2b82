#include "compiler/import/spirv/state.h"
#include "compiler/ir/calls.h"

using namespace llvm;

namespace clast::reader {
namespace {

/// Underscores in a helper's name stand for dots.
Intrinsic::ID intrinsicOf(const Function &helper) {
  StringRef name = helper.getName();
  if (!name.consume_front("spirv.llvm_"))
    return Intrinsic::not_intrinsic;
  std::string dotted = "llvm." + name.str();
  std::ranges::replace(dotted, '_', '.');
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID(dotted);
  return Intrinsic::isTargetIntrinsic(id) ? Intrinsic::not_intrinsic : id;
}

/// Intrinsics return structures that have no name.
Function *declareIntrinsic(Function &helper, Intrinsic::ID id) {
  Type *result = helper.getReturnType();
  if (auto *record = dyn_cast<StructType>(result))
    result = StructType::get(helper.getContext(), record->elements());
  SmallVector<Type *> overloads;
  if (!Intrinsic::getIntrinsicSignature(
          id, FunctionType::get(result, helper.getFunctionType()->params(), false), overloads))
    return nullptr;
  return Intrinsic::getOrInsertDeclaration(helper.getParent(), id, overloads);
}

void restoreCall(CallInst &call, Function &intrinsic) {
  for (Use &argument : call.args())
    if (intrinsic.hasParamAttribute(argument.getOperandNo(), Attribute::ImmArg) &&
        !isa<ConstantInt>(argument))
      return;
  IRBuilder<> builder(&call);
  Value *result = builder.CreateCall(&intrinsic, SmallVector<Value *>(call.args()));
  ir::replaceCall(call, call.getType()->isStructTy()
                            ? builder.CreateAggregateCast(result, call.getType())
                            : result);
}

} // namespace

void restoreIntrinsics(Module &module) {
  for (Function &helper : make_early_inc_range(module)) {
    Intrinsic::ID id = intrinsicOf(helper);
    Function *intrinsic = id == Intrinsic::not_intrinsic ? nullptr : declareIntrinsic(helper, id);
    if (!intrinsic || ir::isKernel(helper))
      continue;
    for (CallInst *call : ir::callsTo(helper))
      restoreCall(*call, *intrinsic);
    if (helper.use_empty())
      helper.eraseFromParent();
  }
}

} // namespace clast::reader
