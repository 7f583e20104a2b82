#include "compiler/import/spirv/state.h"

#include "compiler/ir/calls.h"

using namespace llvm;

namespace clast::reader {
namespace {

// SPIR-V's own limit for structures. LLVM recurses over types.
constexpr unsigned maxTypeDepth = 255;

[[noreturn]] void refuseId(Id id, const char *problem) {
  throw Refusal("invalid SPIR-V module: the ID %" + std::to_string(id) + " " + problem);
}

} // namespace

Type *State::type(Id id) const {
  auto found = types.find(id);
  if (found == types.end())
    refuseId(id, "is not a type that is defined here");
  return found->second.type;
}

Type *State::sizedType(Id id) const {
  Type *result = type(id);
  if (!result->isSized())
    refuseId(id, "is a type without a size");
  return result;
}

Type *State::pointeeOfType(Id pointerType) const {
  const Id pointee = index.pointeeOf(pointerType);
  return pointee != 0 ? type(pointee) : Type::getInt8Ty(context);
}

Type *State::pointeeOfValue(Id pointer) const {
  return pointeeOfType(index.definition(pointer).type);
}

void State::defineType(const Op &op, Type *type) {
  unsigned depth = 0;
  if (type->isAggregateType() || type->isFunctionTy() || type->isTargetExtTy())
    for (Id operand : op.operands)
      if (auto member = types.find(operand); member != types.end())
        depth = std::max(depth, member->second.depth + 1);
  require(depth <= maxTypeDepth, "types are nested too deeply");
  types[op.opcode == spv::OpTypeForwardPointer ? op[0] : op.result] = {type, depth};
}

Value *State::lookup(Id id) const {
  auto found = values.find(id);
  return found == values.end() ? nullptr : found->second;
}

Value *State::placeholderFor(const Op &definition) {
  Instruction *&placeholder = placeholders[definition.result];
  if (!placeholder)
    placeholder = new FreezeInst(PoisonValue::get(sizedType(definition.type)), "",
                                 function->getEntryBlock().begin());
  return placeholder;
}

Value *State::value(Id id) {
  const Op &definition = index.definition(id);
  if (definition.type == 0 || definition.opcode == spv::OpFunction ||
      type(definition.type)->isVoidTy())
    refuseId(id, "is not a value");
  Value *known = lookup(id);
  if (!known && (!function || definition.position < current->position))
    refuseId(id, "is not a value that is defined here");
  if (!known)
    return placeholderFor(definition);
  if (known->getType() == type(definition.type))
    return known;
  require(function != nullptr, "a sampler or a matrix is part of a constant");
  IRBuilder<> atEntry(&function->getEntryBlock(), function->getEntryBlock().begin());
  atEntry.SetCurrentDebugLocation({});
  return definition.opcode == spv::OpConstantSampler
             ? ir::emitCall(atEntry, ir::samplerInitializer, type(definition.type), {known})
             : ir::emitOverloadedCall(atEntry, "__spirv_CompositeConstruct", type(definition.type),
                                      {known});
}

Value *State::value(Id id, Type *expected) {
  Value *result = value(id);
  if (result->getType() != expected)
    refuseId(id, "has the wrong type");
  return result;
}

Value *State::pointer(Id id) {
  Value *result = value(id);
  if (!result->getType()->isPointerTy())
    refuseId(id, "is not a pointer");
  return result;
}

Value *State::integer(Id id) {
  Value *result = value(id);
  if (!result->getType()->isIntegerTy())
    refuseId(id, "is not an integer");
  return result;
}

Constant *State::constant(Id id) {
  auto *result = dyn_cast<Constant>(value(id));
  if (!result)
    refuseId(id, "is not a constant");
  return result;
}

uint64_t State::constantInteger(Id id) {
  auto *result = dyn_cast<ConstantInt>(integer(id));
  if (!result)
    refuseId(id, "is not a constant");
  return result->getLimitedValue();
}

BasicBlock *State::block(Id id) const {
  auto *result = dyn_cast_or_null<BasicBlock>(lookup(id));
  if (!result)
    refuseId(id, "is not a block of this function");
  return result;
}

void State::define(const Op &op, Value *value) {
  if (op.result == 0)
    return;
  require(value->getType() == type(op.type), "the result type does not fit the operands");
  require(!isa<FreezeInst>(value), "a value is copied before its definition");
  values[op.result] = value;
  if (!isa<Constant>(value) && !value->hasName() && !value->getType()->isVoidTy())
    value->setName(index.nameOf(op.result));
  if (isa<Instruction, llvm::Argument>(value))
    keepDecorations(*this, op.result, *value);
  if (auto early = placeholders.extract(op.result)) {
    early.mapped()->replaceAllUsesWith(value);
    early.mapped()->eraseFromParent();
  }
}

void State::endFunction(std::span<const Op> instructions) {
  require(placeholders.empty(), "a function uses a value that it does not define");
  for (const Op &op : instructions.subspan(1))
    values.erase(op.result);
  function = nullptr;
  builder.ClearInsertionPoint();
  builder.SetCurrentDebugLocation({});
}

} // namespace clast::reader
