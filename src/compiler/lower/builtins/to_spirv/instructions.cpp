#include "compiler/lower/builtins/to_spirv/instructions.h"

using namespace llvm;

namespace clast::builtins {

Value *emitInstruction(IRBuilderBase &builder, spv::Op opcode, Type *result,
                       ArrayRef<TypedArgument> operands, StringRef suffix) {
  std::string name = "__spirv_" + std::string(ir::findInstruction(opcode)->name) + suffix.str();
  return ir::emitOverloadedCall(builder, name, result, operands);
}

Value *emitExtended(IRBuilderBase &builder, StringRef name, Type *result,
                    ArrayRef<TypedArgument> operands) {
  return ir::emitOverloadedCall(builder, ("__spirv_ocl_" + name).str(), result, operands);
}

Value *emitVariable(IRBuilderBase &builder, spv::BuiltIn builtIn, Type *type) {
  return ir::emitCall(builder, "__spirv_BuiltIn" + std::string(ir::findBuiltIn(builtIn)->name),
                      type, {});
}

Operands operandsOf(const Call &call, size_t first) {
  Operands result;
  for (size_t index = first; index < call.arguments.size(); ++index)
    if (index < call.name->parameters.size() && call[index] == call.original.getOperand(index))
      result.emplace_back(call[index], call.name->parameters[index]);
    else
      result.emplace_back(call[index]);
  return result;
}

Value *groupOf(Call &call) {
  return call.getInt32(call.builtin.form.has(InSubgroup) ? spv::ScopeSubgroup
                                                         : spv::ScopeWorkgroup);
}

Value *truth(Call &call, Value *condition) {
  Type *type = call.resultType();
  return type->isIntOrIntVectorTy() ? call.CreateIntCast(condition, type, type->isVectorTy())
                                    : condition;
}

Value *emitWithArguments(Call &call, spv::Op opcode, Operands first, unsigned traits) {
  Operands arguments = operandsOf(call);
  if (traits & TakesPredicate)
    arguments.front() = call.CreateIsNotNull(call[0]);
  first.append(arguments);
  if (!(traits & GivesPredicate))
    return emitInstruction(call, opcode, call.resultType(), first);
  return truth(call,
               emitInstruction(call, opcode, CmpInst::makeCmpResultType(call.resultType()), first));
}

} // namespace clast::builtins
