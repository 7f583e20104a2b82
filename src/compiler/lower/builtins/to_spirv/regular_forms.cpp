#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;

namespace clast::builtins {

Value *writeOpenclStd(Call &call) {
  const StringRef name = call.builtin.form.name.empty() ? call.name->name : call.builtin.form.name;
  const ir::InstructionInfo *info = ir::findOpenclInstruction(name);
  if (!info)
    info = ir::findOpenclInstruction((call.isSigned() ? "s_" : "u_") + name.str());
  if (!info || info->requiredOperands != call.arguments.size())
    return nullptr;
  Operands operands = operandsOf(call);
  // As the exponent of `ldexp`.
  for (TypedArgument &operand : operands)
    if (operand.value->getType()->isIntegerTy() && call.resultType()->isVectorTy())
      operand = call.splatLike(operand.value, call.resultType());
  return emitExtended(call, info->name, call.resultType(), operands);
}

Value *writeInstruction(Call &call) {
  const Form &form = call.builtin.form;
  Operands first;
  if (form.has(InSubgroup | InWorkGroup))
    first.emplace_back(groupOf(call));
  if (form.has(HasCodeOperand))
    first.emplace_back(call.getInt32(call.code));
  return emitWithArguments(call, static_cast<spv::Op>(form.number), first, form.traits);
}

Value *writeVariable(Call &call) {
  const Form &form = call.builtin.form;
  const auto builtIn = static_cast<spv::BuiltIn>(form.number);
  Type *result = call.resultType();
  if (!result->isIntOrIntVectorTy() || result->isVectorTy() != form.has(IsMask))
    return nullptr;
  Type *type =
      form.has(OfSizeT) ? call.getIntPtrTy(call.original.getDataLayout()) : call.getInt32Ty();
  if (form.has(IsMask))
    return emitVariable(call, builtIn, FixedVectorType::get(type, 4));
  if (call.arguments.empty())
    return call.CreateZExtOrTrunc(emitVariable(call, builtIn, type), result);

  Value *beyond = ConstantInt::get(result, form.has(IsCount) ? 1 : 0);
  Value *exists = call.CreateICmpULT(call[0], integerLike(call[0], 3));
  if (exists == call.getFalse())
    return beyond;
  Value *all = emitVariable(call, builtIn, FixedVectorType::get(type, 3));
  Value *lane = call.CreateSelect(exists, call[0], integerLike(call[0], 0));
  Value *one = call.CreateZExtOrTrunc(call.CreateExtractElement(all, lane), result);
  return exists == call.getTrue() ? one : call.CreateSelect(exists, one, beyond);
}

Value *writeAsForVulkan(Call &call) { return call.builtin.vulkan(call); }

} // namespace clast::builtins
