#include "compiler/lower/builtins/from_spirv/spirv_call.h"

using namespace llvm;

namespace clast::builtins {
namespace {

size_t firstArgumentOf(const Form &form) {
  return (form.has(InSubgroup | InWorkGroup) ? 1 : 0) + (form.has(HasCodeOperand) ? 1 : 0);
}

bool isFormOf(const SpirvCall &call, const Builtin &builtin) {
  const Form &form = builtin.form;
  return form.read && form.number == call.opcode() &&
         call.operands.size() == firstArgumentOf(form) + builtin.parameters.size() &&
         (!form.has(InSubgroup) || call.constant(0) == spv::ScopeSubgroup) &&
         (!form.has(InWorkGroup) || call.constant(0) == spv::ScopeWorkgroup) &&
         (!form.has(HasCodeOperand) || call.constant(firstArgumentOf(form) - 1) == builtin.code);
}

} // namespace

Value *rewriteRegular(const SpirvCall &call) {
  const Builtin *builtin = findBuiltin([&](const Builtin &row) { return isFormOf(call, row); });
  return builtin ? builtin->form.read(call, *builtin) : nullptr;
}

Value *readInstruction(const SpirvCall &call, const Builtin &builtin) {
  const Form &form = builtin.form;
  const size_t first = firstArgumentOf(form);
  // A subgroup's instruction takes any vector, and its function in OpenCL C only a scalar.
  if (form.has(InSubgroup) && builtin.parameters.starts_with("n")) {
    if (!form.has(GivesPredicate))
      return perLane(call, builtin.name, call[first], true, indicesFrom(call, first + 1));
    if (call[first]->getType()->isVectorTy())
      return nullptr;
  }

  IRBuilderBase &builder = call.builder;
  const bool takesBits = builtin.parameters.starts_with("i");
  SmallVector<ir::TypedArgument, 2> arguments;
  for (Value *operand : call.operands.drop_front(first))
    if (operand->getType()->isIntegerTy(1))
      arguments.emplace_back(builder.CreateZExt(operand, builder.getInt32Ty()));
    else
      arguments.emplace_back(operand, !takesBits);
  if (!form.has(GivesPredicate))
    return call.call(builtin.name, arguments);
  return call.truth(
      builder.CreateIsNotNull(call.call(builtin.name, arguments, builder.getInt32Ty())));
}

} // namespace clast::builtins
