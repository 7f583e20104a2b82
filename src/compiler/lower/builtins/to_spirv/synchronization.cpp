#include "compiler/lower/builtins/synchronization.h"
#include "compiler/ir/branches.h"
#include "compiler/lower/builtins/to_spirv/instructions.h"
#include "options/profile.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace clast::builtins {
namespace {

using Operation = AtomicRMWInst::BinOp;

/// Atomic accesses to one place. The scope is SPIR-V's, and each order is OpenCL C's.
class Atomic {
public:
  Atomic(Emitter &emit, Value *pointer, Value *scope, Value *order)
      : emit(emit), pointer(pointer), scope(scope), order(order) {}

  Value *apply(spv::Op opcode, Type *result, ArrayRef<TypedArgument> values = {}) const {
    Operands operands = {pointer, scope, semantics(order)};
    operands.append(values.begin(), values.end());
    return emitInstruction(emit, opcode, result, operands);
  }

  Value *load(Type *type) const {
    return emit.CreateBitOrPointerCast(apply(spv::OpAtomicLoad, bitsType(type)), type);
  }

  Value *store(Value *value) const {
    return apply(spv::OpAtomicStore, emit.getVoidTy(), {bitsOf(value)});
  }

  /// Gives the value that was found, and whether it was the expected one.
  std::pair<Value *, Value *> compareExchange(Value *expected, Value *desired,
                                              Value *failureOrder) const {
    Value *comparator = bitsOf(expected);
    Value *found = apply(spv::OpAtomicCompareExchange, comparator->getType(),
                         {semantics(failureOrder), bitsOf(desired), comparator});
    return {emit.CreateBitOrPointerCast(found, expected->getType()),
            emit.CreateICmpEQ(found, comparator)};
  }

  Value *update(Operation operation, Value *value) const {
    Type *type = value->getType();
    if (operation == Operation::Xchg)
      return emit.CreateBitOrPointerCast(
          apply(spv::OpAtomicExchange, bitsType(type), {bitsOf(value)}), type);
    if (operation == Operation::FSub)
      return update(Operation::FAdd, emit.CreateFNeg(value));
    if (spv::Op opcode = opcodeOf(operation, type); opcode != spv::OpNop)
      return apply(opcode, type, {value});
    Value *relaxed = emit.getInt32(ir::Relaxed);
    return ir::emitLoop(
        emit, {Atomic(emit, pointer, scope, relaxed).load(type), emit.getFalse()},
        [&](ir::Values state) { return emit.CreateNot(state[1]); },
        [&](ir::Values state) {
          Type *wide = type->isBFloatTy() ? emit.getFloatTy() : type;
          auto widen = [&](Value *narrow) {
            return wide == type ? narrow : emit.CreateFPExt(narrow, wide);
          };
          Value *desired = buildAtomicRMWValue(operation, emit, widen(state[0]), widen(value));
          if (wide != type)
            desired = emit.CreateFPTrunc(desired, type);
          auto [found, succeeded] = compareExchange(state[0], desired, relaxed);
          return ir::ValueList{found, succeeded};
        })[0];
  }

private:
  Type *bitsType(Type *type) const {
    return emit.getIntNTy(emit.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type));
  }

  Value *bitsOf(Value *value) const {
    return emit.CreateBitOrPointerCast(value, bitsType(value->getType()));
  }

  Value *semantics(Value *ordering) const {
    unsigned space = pointer->getType()->getPointerAddressSpace();
    unsigned flags =
        (space != ir::Local ? ir::GlobalFence : 0) | (space != ir::Global ? ir::LocalFence : 0);
    bool isRelaxed = ordering == emit.getInt32(ir::Relaxed);
    return ir::semanticsOf(emit, ordering, emit.getInt32(isRelaxed ? 0 : flags));
  }

  /// `OpNop` where a loop must do it.
  spv::Op opcodeOf(Operation operation, Type *type) const {
    auto ifAllowed = [&](spv::Op opcode, std::string_view extension) {
      const bool hasType = type->isBFloatTy()
                               ? target::allowsExtension(emit.options, "SPV_INTEL_16bit_atomics")
                               : type->isFloatTy() || type->isDoubleTy();
      return hasType && target::allowsExtension(emit.options, extension) ? opcode : spv::OpNop;
    };
    switch (operation) {
    case Operation::Add: return spv::OpAtomicIAdd;
    case Operation::Sub: return spv::OpAtomicISub;
    case Operation::And: return spv::OpAtomicAnd;
    case Operation::Or: return spv::OpAtomicOr;
    case Operation::Xor: return spv::OpAtomicXor;
    case Operation::Min: return spv::OpAtomicSMin;
    case Operation::Max: return spv::OpAtomicSMax;
    case Operation::UMin: return spv::OpAtomicUMin;
    case Operation::UMax: return spv::OpAtomicUMax;
    case Operation::FAdd: return ifAllowed(spv::OpAtomicFAddEXT, "SPV_EXT_shader_atomic_float_add");
    case Operation::FMin:
      return ifAllowed(spv::OpAtomicFMinEXT, "SPV_EXT_shader_atomic_float_min_max");
    case Operation::FMax:
      return ifAllowed(spv::OpAtomicFMaxEXT, "SPV_EXT_shader_atomic_float_min_max");
    default: return spv::OpNop;
    }
  }

  Emitter &emit;
  Value *pointer;
  Value *scope;
  Value *order;
};

Value *optionalArgument(Call &call, size_t index, unsigned otherwise) {
  return index < call.arguments.size() ? call[index] : call.getInt32(otherwise);
}

/// For a C11 function whose optional orders start at argument `first`, and are followed by a scope.
Atomic c11Atomic(Call &call, size_t first, size_t orders = 1) {
  Value *scope = optionalArgument(call, first + orders, ir::DeviceScope);
  return {call, call[0], ir::scopeToSpirv(call, scope),
          optionalArgument(call, first, ir::SequentiallyConsistent)};
}

Atomic legacyAtomic(Call &call) {
  return {call, call[0], call.getInt32(spv::ScopeDevice), call.getInt32(ir::Relaxed)};
}

Value *update(Call &call, const Atomic &atomic) {
  Operation operation = atomicOperationOf(call);
  if (call[1]->getType()->isFloatingPointTy())
    switch (operation) {
    case Operation::Xchg: break;
    case Operation::Add: operation = Operation::FAdd; break;
    case Operation::Sub: operation = Operation::FSub; break;
    case Operation::UMin: operation = Operation::FMin; break;
    case Operation::UMax: operation = Operation::FMax; break;
    default: return nullptr;
    }
  return operation == Operation::BAD_BINOP ? nullptr : atomic.update(operation, call[1]);
}

Value *fence(Emitter &emit, Value *scope, Value *order, Value *flags) {
  return emitInstruction(emit, spv::OpMemoryBarrier, emit.getVoidTy(),
                         {scope, ir::semanticsOf(emit, order, flags)});
}

spv::Scope scopeOf(const Instruction &atomic, const Options &options) {
  StringRef name =
      atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic)).value_or("");
  return StringSwitch<spv::Scope>(name)
      .Cases({"singlethread", "work_item"}, spv::ScopeInvocation)
      .Cases({"subgroup", "sub_group", "wavefront"}, spv::ScopeSubgroup)
      .Cases({"workgroup", "work_group"}, spv::ScopeWorkgroup)
      .Cases({"device", "agent"}, spv::ScopeDevice)
      .Default(target::profileOf(options).hasOpenCL2 ? spv::ScopeCrossDevice : spv::ScopeDevice);
}

Value *lowerInstruction(Emitter &emit) {
  Instruction &instruction = emit.original;
  Value *scope = emit.getInt32(scopeOf(instruction, emit.options));
  // OpenCL C numbers the orders as C does.
  auto order = [&](AtomicOrdering ordering) {
    return emit.getInt32(static_cast<uint32_t>(toCABI(ordering)));
  };
  auto atomic = [&](auto *access, AtomicOrdering ordering) {
    return Atomic(emit, access->getPointerOperand(), scope, order(ordering));
  };
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return atomic(load, load->getOrdering()).load(load->getType());
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return atomic(store, store->getOrdering()).store(store->getValueOperand());
  if (auto *change = dyn_cast<AtomicRMWInst>(&instruction))
    return atomic(change, change->getOrdering())
        .update(change->getOperation(), change->getValOperand());
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    auto [found, succeeded] =
        atomic(swap, swap->getMergedOrdering())
            .compareExchange(swap->getCompareOperand(), swap->getNewValOperand(),
                             order(swap->getFailureOrdering()));
    return emit.CreateInsertValue(
        emit.CreateInsertValue(PoisonValue::get(swap->getType()), found, 0), succeeded, 1);
  }
  return fence(emit, scope, order(cast<FenceInst>(instruction).getOrdering()),
               emit.getInt32(ir::LocalFence | ir::GlobalFence));
}

} // namespace

Value *writeBarrier(Call &call) {
  Value *group = call.getInt32(call.code);
  Value *scope = call.arguments.size() == 2 ? ir::scopeToSpirv(call, call[1]) : group;
  Value *semantics = ir::semanticsOf(call, call.getInt32(ir::SequentiallyConsistent), call[0]);
  return emitInstruction(call, spv::OpControlBarrier, call.getVoidTy(), {group, scope, semantics});
}

Value *writeMemFence(Call &call) {
  return fence(call, call.getInt32(spv::ScopeWorkgroup), call.getInt32(call.code), call[0]);
}

Value *writeWorkItemFence(Call &call) {
  return fence(call, ir::scopeToSpirv(call, call[2]), call[1], call[0]);
}

Value *writeAtomicInit(Call &call) { return call.CreateStore(call[1], call[0]); }

Value *writeAtomicLoad(Call &call) {
  return call.resultType()->isSingleValueType() ? c11Atomic(call, 1).load(call.resultType())
                                                : nullptr;
}

Value *writeAtomicStore(Call &call) { return c11Atomic(call, 2).store(call[1]); }

Value *writeAtomicUpdate(Call &call) { return update(call, c11Atomic(call, 2)); }

Value *writeCompareExchange(Call &call) {
  const Atomic atomic = c11Atomic(call, 3, 2);
  auto [found, succeeded] =
      atomic.compareExchange(call.CreateLoad(call[2]->getType(), call[1]), call[2],
                             optionalArgument(call, 4, ir::SequentiallyConsistent));
  ir::emitIf(call, call.CreateNot(succeeded),
             [&, found = found] { call.CreateStore(found, call[1]); });
  return truth(call, succeeded);
}

Value *writeFlagSet(Call &call) {
  return truth(call, c11Atomic(call, 1).apply(spv::OpAtomicFlagTestAndSet, call.getInt1Ty()));
}

Value *writeFlagClear(Call &call) {
  return c11Atomic(call, 1).apply(spv::OpAtomicFlagClear, call.getVoidTy());
}

Value *writeLegacyUpdate(Call &call) { return update(call, legacyAtomic(call)); }

Value *writeLegacyStep(Call &call) {
  return legacyAtomic(call).apply(call.code == Operation::Add ? spv::OpAtomicIIncrement
                                                              : spv::OpAtomicIDecrement,
                                  call.resultType());
}

Value *writeLegacyCompareExchange(Call &call) {
  return legacyAtomic(call).compareExchange(call[1], call[2], call.getInt32(ir::Relaxed)).first;
}

void lowerAtomicInstructions(Function &function, const Options &options, Diagnostics &diagnostics) {
  SmallVector<Instruction *> atomics;
  for (Instruction &instruction : instructions(function))
    if (instruction.isAtomic())
      atomics.push_back(&instruction);
  for (Instruction *atomic : atomics) {
    Emitter emit(*atomic, options, diagnostics);
    Value *result = lowerInstruction(emit);
    if (!atomic->getType()->isVoidTy())
      atomic->replaceAllUsesWith(result);
    atomic->eraseFromParent();
  }
}

} // namespace clast::builtins
