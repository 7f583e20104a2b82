#include "compiler/lower/builtins/table.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::builtins {
namespace {

void replace(Call &call, Value *result) {
  Instruction &instruction = call.original;
  if (!instruction.getType()->isVoidTy()) {
    if (result == call.done() || result->getType() != instruction.getType())
      result = call.fail("is declared with the wrong result type");
    instruction.replaceAllUsesWith(result);
  }
  instruction.eraseFromParent();
  // A cast that a body has looked through must not make the module need generic pointers.
  SmallVector<WeakTrackingVH> casts(make_filter_range(call.arguments, IsaPred<AddrSpaceCastInst>));
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(casts);
}

} // namespace

Call::Call(CallInst &instruction, const Match &match, const Options &options,
           Diagnostics &diagnostics)
    : Emitter(instruction, options, diagnostics), builtin(*match.builtin), name(&match.name),
      variant(match.variant), code(builtin.code), arguments(instruction.args()) {
  for (const unsigned index : match.shared)
    arguments[index] = splatLike(arguments[index], match.sharedType);
}

bool Call::isSigned(size_t index) const {
  return index < name->parameters.size() && name->parameters[index].isSigned();
}

std::optional<uint64_t> Call::constant(size_t index) const {
  const auto *value = index < arguments.size() ? dyn_cast<ConstantInt>(arguments[index]) : nullptr;
  return value ? std::optional(value->getLimitedValue()) : std::nullopt;
}

Rounding Call::roundingOr(Rounding otherwise) const {
  const std::optional<spv::FPRoundingMode> mode = variant.conversion.rounding;
  return mode ? static_cast<Rounding>(*mode) : otherwise;
}

spv::GroupOperation Call::groupOperation() const {
  return arguments.size() == 2 ? spv::GroupOperationClusteredReduce : variant.scan;
}

void Call::inheritFastMath() {
  if (isa<FPMathOperator>(original))
    setFastMathFlags(original.getFastMathFlags());
}

Value *Call::fail(const Twine &message) {
  diagnostics.error(ir::locationOf(original), ("'" + name->name + "' " + message).str());
  return resultType()->isVoidTy() ? done() : PoisonValue::get(resultType());
}

Value *lowerToIntrinsic(Call &call) {
  call.inheritFastMath();
  return call.CreateIntrinsic(call.code, {call[0]->getType()}, call.arguments);
}

void replaceCalls(Function &declaration, const Match &match, Body *body, const Options &options,
                  Diagnostics &diagnostics) {
  if (!body)
    return;
  const SmallVector<CallInst *> calls = ir::callsTo(declaration);
  // Uses are listed from the last to the first, and errors should come in the source's order.
  for (CallInst *instruction : reverse(calls)) {
    if (!instruction->getCalledFunction())
      continue;
    Call call(*instruction, match, options, diagnostics);
    if (Value *result = body(call))
      replace(call, result);
  }
}

} // namespace clast::builtins
