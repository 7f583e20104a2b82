#include "compiler/ir/enumerations.h"
#include "compiler/ir/types.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/builtins/from_spirv/spirv_call.h"

using namespace llvm;

namespace clast::builtins {
namespace {

using ir::TypedArgument;

TypedArgument scopeOf(const SpirvCall &call, size_t index) {
  return {ir::scopeFromSpirv(call.builder, call[index]), ir::MangledType::named("memory_scope")};
}

TypedArgument orderOf(const SpirvCall &call, size_t index) {
  return {ir::orderOfSemantics(call.builder, call[index]), ir::MangledType::named("memory_order")};
}

TypedArgument flagsOf(const SpirvCall &call, size_t index) {
  return {ir::flagsOfSemantics(call.builder, call[index]), false};
}

Value *barrier(const SpirvCall &call) {
  std::optional<uint64_t> execution = call.constant(0);
  if (execution == spv::ScopeSubgroup)
    return call.call("sub_group_barrier", {flagsOf(call, 2), scopeOf(call, 1)});
  if (execution != spv::ScopeWorkgroup)
    return nullptr;
  if (call.constant(1) == spv::ScopeWorkgroup)
    return call.call("barrier", {flagsOf(call, 2)});
  return call.call("work_group_barrier", {flagsOf(call, 2), scopeOf(call, 1)});
}

Value *fence(const SpirvCall &call) {
  TypedArgument order = orderOf(call, 1);
  // This is how other translators write mem_fence, and a relaxed fence would mean nothing.
  auto *known = dyn_cast<ConstantInt>(order.value);
  if (known && known->getZExtValue() == ir::Relaxed)
    return call.call("mem_fence", {flagsOf(call, 1)});
  // They write LLVM's fence, which orders all memory, with no memory named.
  TypedArgument flags = flagsOf(call, 1);
  if (!call.profile.emptyFencesOrderAll && flags.value == call.builder.getInt32(0))
    flags.value = call.builder.getInt32(ir::LocalFence | ir::GlobalFence);
  return call.call("atomic_work_item_fence", {flags, order, scopeOf(call, 0)});
}

/// An atomic instruction: a pointer, a scope and semantics, then any values.
class Atomic {
public:
  explicit Atomic(const SpirvCall &call)
      : call(call), builder(call.builder),
        type(call.opcode() == spv::OpAtomicStore ? call[3]->getType()
             : call.name().contains("Flag")      ? builder.getInt32Ty()
                                                 : call.resultType),
        isSigned(!call.name().starts_with("AtomicU")) {}

  Value *rewrite() {
    if (!type->isIntegerTy() && !type->isFloatingPointTy())
      return nullptr;
    if (const Combiner *combiner = findCombiner(&Combiner::atomic, call.opcode()))
      return update(combiner->name, call[3]);
    switch (call.opcode()) {
    case spv::OpAtomicLoad: return explicitly("load", {});
    case spv::OpAtomicStore: return explicitly("store", {call[3]});
    case spv::OpAtomicExchange:
      return hasLegacyForm() ? legacy("xchg", {call[3]}) : explicitly("exchange", {call[3]});
    case spv::OpAtomicIIncrement:
    case spv::OpAtomicIDecrement: return step(call.opcode() == spv::OpAtomicIIncrement);
    case spv::OpAtomicCompareExchange:
    case spv::OpAtomicCompareExchangeWeak: return compareExchange();
    case spv::OpAtomicFlagTestAndSet: return explicitly("flag_test_and_set", {});
    case spv::OpAtomicFlagClear: return explicitly("flag_clear", {});
    default: return nullptr;
    }
  }

private:
  unsigned space() const { return call[0]->getType()->getPointerAddressSpace(); }

  bool hasLegacyForm() const {
    auto *order = dyn_cast<ConstantInt>(orderOf(call, 2).value);
    return order && order->getZExtValue() == ir::Relaxed && type->isIntegerTy() &&
           (space() == ir::Global || space() == ir::Local) &&
           call.constant(1).value_or(spv::ScopeCrossDevice) != spv::ScopeCrossDevice;
  }

  SmallVector<TypedArgument> argumentsWith(ArrayRef<Value *> values, bool isAtomicType) const {
    ir::MangledType pointee = ir::mangledTypeOf(type, isSigned);
    pointee.isAtomic = isAtomicType;
    SmallVector<TypedArgument> arguments = {{call[0], pointee.pointerIn(space(), false, true)}};
    for (Value *value : values)
      arguments.emplace_back(value, isSigned);
    return arguments;
  }

  Value *legacy(StringRef name, ArrayRef<Value *> values) const {
    return call.call((type->isIntegerTy(64) ? "atom_" : "atomic_") + name,
                     argumentsWith(values, false));
  }

  Value *explicitly(const Twine &name, ArrayRef<Value *> values) const {
    SmallVector<TypedArgument> arguments = argumentsWith(values, true);
    arguments.append({orderOf(call, 2), scopeOf(call, 1)});
    return call.call("atomic_" + name + "_explicit", arguments);
  }

  Value *update(StringRef name, Value *operand) const {
    return hasLegacyForm() ? legacy(name, {operand}) : explicitly("fetch_" + name, {operand});
  }

  Value *step(bool up) const {
    if (hasLegacyForm())
      return legacy(up ? "inc" : "dec", {});
    return type->isIntegerTy() ? update(up ? "add" : "sub", ConstantInt::get(type, 1)) : nullptr;
  }

  Value *compareExchange() const {
    Value *desired = call[4];
    Value *expected = call[5];
    if (!call.takes("puuu") || expected->getType() != type)
      return nullptr;
    if (hasLegacyForm())
      return legacy("cmpxchg", {expected, desired});
    AllocaInst *found = ir::createAlloca(*builder.GetInsertBlock()->getParent(), type);
    builder.CreateStore(expected, found);
    // OpenCL C 2.0 has only the form with generic pointers, and 3.0 has none that mixes them.
    unsigned foundSpace = space() == ir::Generic ? ir::Generic : ir::Private;
    SmallVector<TypedArgument> arguments = argumentsWith({}, true);
    arguments.append({{builder.CreateAddrSpaceCast(found, builder.getPtrTy(foundSpace)),
                       ir::mangledTypeOf(type).pointerIn(foundSpace)},
                      desired,
                      orderOf(call, 2),
                      orderOf(call, 3),
                      scopeOf(call, 1)});
    call.call("atomic_compare_exchange_strong_explicit", arguments, builder.getInt1Ty());
    return builder.CreateLoad(type, found);
  }

  const SpirvCall &call;
  IRBuilderBase &builder;
  Type *type;
  bool isSigned;
};

} // namespace

Value *rewriteSynchronization(const SpirvCall &call) {
  if (call.opcode() == spv::OpControlBarrier)
    return call.takes("uuu") ? barrier(call) : nullptr;
  if (call.opcode() == spv::OpMemoryBarrier)
    return call.takes("uu") ? fence(call) : nullptr;
  return call.name().starts_with("Atomic") && call.takes("puu") ? Atomic(call).rewrite() : nullptr;
}

} // namespace clast::builtins
