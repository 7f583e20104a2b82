#include "compiler/ir/types.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

using ir::TypedArgument;

TypedArgument pointerTo(Value *pointer, Type *pointee, bool isConst = false) {
  return {pointer, ir::mangledTypeOf(pointee).pointerIn(
                       pointer->getType()->getPointerAddressSpace(), isConst)};
}

/// The vload and vstore families. In their names, `n` stands for the length and `_r` for a mode.
Value *vectorAccess(const SpirvCall &call) {
  StringRef stem = call.name();
  bool stores = stem.starts_with("vstore");
  if (!call.takes(stores ? ".up" : "up"))
    return nullptr;
  Type *data = stores ? call[0]->getType() : call.resultType;
  ir::ConversionMode mode;
  if (stem.consume_back("_r"))
    mode.rounding = static_cast<spv::FPRoundingMode>(call.constant(3).value_or(0) & 3);
  stem.consume_back("n");
  auto *vector = dyn_cast<FixedVectorType>(data);
  std::string name = stem.str() + (vector ? utostr(vector->getNumElements()) : "") + mode.suffix();

  Type *element = stem.ends_with("half") ? call.builder.getHalfTy() : data->getScalarType();
  if (stores)
    return call.call(name, {call[0], {call[1], false}, pointerTo(call[2], element)});
  return call.call(name, {{call[0], false}, pointerTo(call[1], element, true)});
}

Value *print(const SpirvCall &call) {
  if (!call.takes("p"))
    return nullptr;
  auto *type = FunctionType::get(call.builder.getInt32Ty(), {call[0]->getType()}, true);
  Module &module = *call.builder.GetInsertBlock()->getModule();
  return ir::emitCall(call.builder, ir::declare(module, "printf", type), call.operands);
}

Value *prefetch(const SpirvCall &call) {
  if (!call.takes("pu"))
    return nullptr;
  Type *element = call.parameters.empty()
                      ? nullptr
                      : ir::typeFromMangled(call.builder.getContext(), call.parameters[0]);
  return call.call(
      "prefetch",
      {pointerTo(call[0], element ? element : call.builder.getInt8Ty(), true), {call[1], false}});
}

/// Whether an integer argument is unsigned whatever the instruction's prefix.
bool isAlwaysUnsigned(StringRef name, size_t index, size_t count) {
  return name == "nan" ||
         ((name.starts_with("shuffle") || name == "upsample") && index + 1 == count);
}

} // namespace

Value *rewriteOpenclStd(const SpirvCall &call) {
  StringRef name = call.name();
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return vectorAccess(call);
  if (name == "printf")
    return print(call);
  if (name == "prefetch")
    return prefetch(call);
  // No function of OpenCL C rounds a root in a given direction.
  if (name == "sqrt" && ir::ConversionMode::fromName(call.suffix).rounding)
    return nullptr;

  bool isSigned = !name.consume_front("u_");
  name.consume_front("s_");
  if (const Builtin *renamed =
          findBuiltin([&](const Builtin &row) { return row.form.name == name; }))
    name = renamed->name;
  SmallVector<TypedArgument, 3> arguments;
  for (auto [index, operand] : enumerate(call.operands)) {
    if (!operand->getType()->isPointerTy()) {
      arguments.emplace_back(operand,
                             isSigned && !isAlwaysUnsigned(name, index, call.operands.size()));
      continue;
    }
    // A second result, of the first one's type or of as many ints.
    Type *pointee = call[0]->getType();
    if (name == "frexp" || name == "lgamma_r" || name == "remquo")
      pointee = pointee->getWithNewType(call.builder.getInt32Ty());
    arguments.push_back(pointerTo(operand, pointee));
  }
  return call.call(name, arguments);
}

} // namespace clast::builtins
