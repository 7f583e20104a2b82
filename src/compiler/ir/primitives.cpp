#include "compiler/ir/primitives.h"

#include <llvm/IR/Module.h>

#include <array>

using namespace llvm;

namespace clast::ir {
namespace {

// A primitive's name is clast.<kind>.<code>.<literals>.<effects>.<types>.
constexpr StringLiteral prefix = "clast.";
constexpr auto kindNames = std::to_array<StringLiteral>(
    {"op", "glsl", "builtin", "spec", "element", "work_item", "property", "word", "range",
     "in_space", "printf", "note_fault", "has_fault", "check"});

void appendTypeName(raw_ostream &name, const Type *type) {
  name << '.';
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    name << 'v' << vector->getNumElements();
    type = vector->getElementType();
  }
  if (type->isPointerTy())
    name << 'p' << type->getPointerAddressSpace();
  else
    type->print(name);
}

void describeEffects(Function &function, Effects effects) {
  function.setDoesNotThrow();
  function.setWillReturn();
  switch (effects) {
  case Effects::None:
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    break;
  case Effects::ReadsHidden:
    function.setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
    break;
  case Effects::WritesHidden: function.setOnlyAccessesInaccessibleMemory(); break;
  case Effects::Convergent:
    function.setOnlyAccessesInaccessibleMemory();
    function.setConvergent();
    break;
  case Effects::Barrier: function.setConvergent(); break;
  }
}

} // namespace

CallInst *emitPrimitive(IRBuilderBase &builder, PrimitiveCall what, Type *result,
                        ArrayRef<Value *> arguments, Effects effects) {
  SmallString<64> name;
  raw_svector_ostream stream(name);
  stream << prefix << kindNames[static_cast<size_t>(what.primitive)] << '.' << what.code << '.'
         << what.literals << '.' << static_cast<unsigned>(effects);
  appendTypeName(stream, result);
  SmallVector<Type *, 4> parameters;
  for (Value *argument : arguments) {
    parameters.push_back(argument->getType());
    appendTypeName(stream, argument->getType());
  }

  Module &module = *builder.GetInsertBlock()->getModule();
  Function *function = module.getFunction(name);
  if (!function) {
    function = Function::Create(FunctionType::get(result, parameters, false),
                                GlobalValue::ExternalLinkage, name, module);
    describeEffects(*function, effects);
    // Merging two calls would turn the constants that they differ in into variables.
    function->addFnAttr(Attribute::NoMerge);
  }
  return builder.CreateCall(function, arguments);
}

std::optional<PrimitiveCall> asPrimitive(const Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front(prefix))
    return std::nullopt;
  auto [kind, rest] = name.split('.');
  const auto *found = find(kindNames, kind);
  PrimitiveCall call = {static_cast<Primitive>(found - kindNames.begin())};
  if (found == kindNames.end() || rest.consumeInteger(10, call.code) || !rest.consume_front(".") ||
      rest.consumeInteger(10, call.literals))
    return std::nullopt;
  return call;
}

std::optional<PrimitiveCall> asPrimitive(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? asPrimitive(*callee) : std::nullopt;
}

bool isPrimitive(const Value &value, Primitive primitive) {
  std::optional<PrimitiveCall> call = asPrimitive(value);
  return call && call->primitive == primitive;
}

std::vector<CallInst *> callsOf(Module &module, Primitive primitive) {
  std::vector<CallInst *> calls;
  for (Function &function : module) {
    std::optional<PrimitiveCall> what = asPrimitive(function);
    if (what && what->primitive == primitive)
      for (User *user : function.users())
        calls.push_back(cast<CallInst>(user));
  }
  return calls;
}

uint32_t constantArgument(const CallInst &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

} // namespace clast::ir
