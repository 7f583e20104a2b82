#include "clast/options.h"
#include "compiler/lower/builtins/synchronization.h"
#include "options/workarounds.h"

using namespace llvm;

namespace clast::builtins {
namespace {

using Operation = AtomicRMWInst::BinOp;

/// The memory that an atomic built-in works on, and how it orders other accesses.
struct Access {
  Value *pointer;
  AtomicOrdering order;
  SyncScope::ID scope;
};

Access makeAccess(Call &call, AtomicOrdering order, spv::Scope scope) {
  if (call[0]->getType()->getPointerAddressSpace() == ir::Local)
    scope = std::max(scope, spv::ScopeWorkgroup);
  return {call[0], order, syncScopeOf(call, scope)};
}

Access legacyAccess(Call &call) {
  return makeAccess(call, AtomicOrdering::Monotonic, spv::ScopeDevice);
}

/// For a C11 function whose optional order and scope start at argument `first`.
Access c11Access(Call &call, size_t first) {
  return makeAccess(call, orderArgument(call, first), scopeArgument(call, first + 1));
}

Align alignmentOf(const Type *type) { return Align(type->getScalarSizeInBits() / 8); }

/// Gives the bits that were found and whether they were replaced.
std::pair<Value *, Value *> compareExchange(Call &call, const Access &access, Value *expected,
                                            Value *desired) {
  Value *pair = call.CreateAtomicCmpXchg(
      access.pointer, call.bitsOf(expected), call.bitsOf(desired), alignmentOf(desired->getType()),
      access.order, AtomicCmpXchgInst::getStrongestFailureOrdering(access.order), access.scope);
  return {call.CreateExtractValue(pair, 0), call.CreateExtractValue(pair, 1)};
}

Value *loadBits(Call &call, const Access &access, Type *type) {
  LoadInst *load = call.CreateAlignedLoad(call.bitsType(type), access.pointer, alignmentOf(type));
  load->setAtomic(AtomicCmpXchgInst::getStrongestFailureOrdering(access.order), access.scope);
  return load;
}

void storeBits(Call &call, const Access &access, Value *value) {
  StoreInst *store =
      call.CreateAlignedStore(call.bitsOf(value), access.pointer, alignmentOf(value->getType()));
  const bool isRelease =
      access.order == AtomicOrdering::Release || access.order == AtomicOrdering::AcquireRelease;
  store->setAtomic(isRelease                                 ? AtomicOrdering::Release
                   : access.order == AtomicOrdering::Acquire ? AtomicOrdering::Monotonic
                                                             : access.order,
                   access.scope);
}

Value *updateFloatExtreme(Call &call, const Access &access, Value *operand, bool isMin) {
  Type *type = operand->getType();
  Value *first = loadBits(call, {access.pointer, AtomicOrdering::Monotonic, access.scope}, type);
  const ValueList last = ir::emitLoop(
      call, {first, call.getTrue()}, [](Values state) { return state[1]; },
      [&](Values state) -> ValueList {
        Value *old = call.CreateBitCast(state[0], type);
        Value *next = isMin ? call.minimum(old, operand, true) : call.maximum(old, operand, true);
        auto [found, replaced] = compareExchange(call, access, old, next);
        return {found, call.CreateNot(replaced)};
      });
  return call.CreateBitCast(last[0], type);
}

Value *update(Call &call, const Access &access, Operation operation, Value *operand) {
  Type *type = operand->getType();
  if (type->isFloatingPointTy()) {
    switch (operation) {
    case Operation::Xchg: operand = call.bitsOf(operand); break;
    case Operation::Sub: operand = call.CreateFNeg(operand); [[fallthrough]];
    case Operation::Add: operation = Operation::FAdd; break;
    case Operation::UMin: return updateFloatExtreme(call, access, operand, true);
    case Operation::UMax: return updateFloatExtreme(call, access, operand, false);
    default: return nullptr;
    }
  }
  return call.CreateBitCast(call.CreateAtomicRMW(operation, access.pointer, operand,
                                                 alignmentOf(type), access.order, access.scope),
                            type);
}

Value *updateAsNamed(Call &call, const Access &access) {
  const Operation operation = atomicOperationOf(call);
  return operation == Operation::BAD_BINOP ? nullptr : update(call, access, operation, call[1]);
}

Value *lowerLegacyUpdate(Call &call) { return updateAsNamed(call, legacyAccess(call)); }

Value *lowerLegacyStep(Call &call) {
  if (!call.resultType()->isIntegerTy())
    return nullptr;
  return update(call, legacyAccess(call), atomicOperationOf(call),
                ConstantInt::get(call.resultType(), 1));
}

Value *lowerLegacyCompareExchange(Call &call) {
  return compareExchange(call, legacyAccess(call), call[1], call[2]).first;
}

Value *lowerUpdate(Call &call) { return updateAsNamed(call, c11Access(call, 2)); }

Value *lowerCompareExchange(Call &call) {
  const AtomicOrdering order =
      getMergedAtomicOrdering(orderArgument(call, 3), orderArgument(call, 4));
  const Access access = makeAccess(call, order, scopeArgument(call, 5));
  Type *type = call[2]->getType();
  Value *expected = call.CreateAlignedLoad(type, call[1], alignmentOf(type));
  auto [found, replaced] = compareExchange(call, access, expected, call[2]);
  // After a success, `expected` may already belong to another work-item.
  ir::emitIf(call, call.CreateNot(replaced), [&] {
    call.CreateAlignedStore(call.CreateBitCast(found, type), call[1], alignmentOf(type));
  });
  return replaced;
}

Value *lowerLoad(Call &call) {
  Type *type = call.resultType();
  if (!type->isIntegerTy() && !type->isFloatingPointTy())
    return nullptr;
  return call.CreateBitCast(loadBits(call, c11Access(call, 1), type), type);
}

Value *lowerStore(Call &call) {
  storeBits(call, c11Access(call, 2), call[1]);
  return call.done();
}

Value *lowerInit(Call &call) {
  call.CreateAlignedStore(call[1], call[0], alignmentOf(call[1]->getType()));
  return call.done();
}

/// Repeats one half of a flag's memory order as a fence.
void fenceFlag(Call &call, const Access &access, AtomicOrdering half) {
  if (target::applies(call.options.workarounds, "hack-atomic-flag-barrier") &&
      isAtLeastOrStrongerThan(access.order, half))
    call.CreateFence(half, access.scope);
}

Value *lowerFlagSet(Call &call) {
  const Access access = c11Access(call, 1);
  fenceFlag(call, access, AtomicOrdering::Release);
  Value *before = update(call, access, Operation::Xchg, call.getInt32(1));
  fenceFlag(call, access, AtomicOrdering::Acquire);
  return call.CreateIsNotNull(before);
}

Value *lowerFlagClear(Call &call) {
  const Access access = c11Access(call, 1);
  fenceFlag(call, access, AtomicOrdering::Release);
  storeBits(call, access, call.getInt32(0));
  return call.done();
}

constexpr Builtin table[] = {
    {"atomic_init", "pn", irregular(writeAtomicInit), lowerInit},
    {"atomic_load[_explicit]", "p|uu", irregular(writeAtomicLoad), lowerLoad},
    {"atomic_store[_explicit]", "pn|uu", irregular(writeAtomicStore), lowerStore},
    {"atomic_exchange[_explicit]", "pn|uu", irregular(writeAtomicUpdate), lowerUpdate,
     Operation::Xchg},
    {"atomic_fetch_{op}[_explicit]", "pn|uu", irregular(writeAtomicUpdate), lowerUpdate},
    {"atomic_compare_exchange_strong[_explicit]", "ppn|uuu", irregular(writeCompareExchange),
     lowerCompareExchange},
    {"atomic_compare_exchange_weak[_explicit]", "ppn|uuu", irregular(writeCompareExchange),
     lowerCompareExchange},
    {"atomic_flag_test_and_set[_explicit]", "p|uu", irregular(writeFlagSet), lowerFlagSet},
    {"atomic_flag_clear[_explicit]", "p|uu", irregular(writeFlagClear), lowerFlagClear},
    {"atom[ic]_{op}", "pn", irregular(writeLegacyUpdate), lowerLegacyUpdate},
    {"atom[ic]_xchg", "pn", irregular(writeLegacyUpdate), lowerLegacyUpdate, Operation::Xchg},
    {"atom[ic]_inc", "p", irregular(writeLegacyStep), lowerLegacyStep, Operation::Add},
    {"atom[ic]_dec", "p", irregular(writeLegacyStep), lowerLegacyStep, Operation::Sub},
    {"atom[ic]_cmpxchg", "pII", irregular(writeLegacyCompareExchange), lowerLegacyCompareExchange},
};

} // namespace

Operation atomicOperationOf(const Call &call) {
  const Combiner *combiner = call.variant.combiner;
  return combiner ? combiner->atomicOperation(call.isSigned()) : static_cast<Operation>(call.code);
}

Family atomicBuiltins() { return table; }

} // namespace clast::builtins
