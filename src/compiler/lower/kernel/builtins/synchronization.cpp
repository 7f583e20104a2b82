#include "compiler/import/dialect/environment.h"
#include "compiler/ir/branches.h"
#include "compiler/lower/kernel/builtins/builtin.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace clast::kernel {
namespace {

using Operation = AtomicRMWInst::BinOp;

/// Atomic accesses to one place. The scope is SPIR-V's, and each order is OpenCL C's.
class Atomic {
public:
  Atomic(Emitter &emit, const Options &options, Value *pointer, Value *scope, Value *order)
      : emit(emit), options(options), pointer(pointer), scope(scope), order(order) {}

  Value *apply(spv::Op opcode, Type *result, ArrayRef<TypedArgument> values = {}) const {
    Arguments operands = {pointer, scope, semantics(order)};
    operands.append(values.begin(), values.end());
    return emit.instruction(opcode, result, operands);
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
    Value *relaxed = emit.getInt32(dialect::Relaxed);
    return ir::emitLoop(
        emit, {Atomic(emit, options, pointer, scope, relaxed).load(type), emit.getFalse()},
        [&](ir::Values state) { return emit.CreateNot(state[1]); },
        [&](ir::Values state) {
          Value *desired = buildAtomicRMWValue(operation, emit, state[0], value);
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
    unsigned flags = (space != ir::Local ? dialect::GlobalFence : 0) |
                     (space != ir::Global ? dialect::LocalFence : 0);
    bool isRelaxed = ordering == emit.getInt32(dialect::Relaxed);
    return dialect::semanticsOf(emit, ordering, emit.getInt32(isRelaxed ? 0 : flags));
  }

  /// `OpNop` where a loop must do it.
  spv::Op opcodeOf(Operation operation, Type *type) const {
    auto ifAllowed = [&](spv::Op opcode, std::string_view extension) {
      return (type->isFloatTy() || type->isDoubleTy()) &&
                     dialect::allowsExtension(options, extension)
                 ? opcode
                 : spv::OpNop;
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
  const Options &options;
  Value *pointer;
  Value *scope;
  Value *order;
};

Value *update(Builtin &builtin, const Atomic &atomic, StringRef name) {
  bool isFloat = builtin[1]->getType()->isFloatingPointTy();
  auto extreme = [&](Operation real, Operation withSign, Operation withoutSign) {
    return isFloat ? real : builtin.isSigned() ? withSign : withoutSign;
  };
  Operation operation = StringSwitch<Operation>(name)
                            .Cases({"xchg", "exchange"}, Operation::Xchg)
                            .Case("add", isFloat ? Operation::FAdd : Operation::Add)
                            .Case("sub", isFloat ? Operation::FSub : Operation::Sub)
                            .Case("and", Operation::And)
                            .Case("or", Operation::Or)
                            .Case("xor", Operation::Xor)
                            .Case("min", extreme(Operation::FMin, Operation::Min, Operation::UMin))
                            .Case("max", extreme(Operation::FMax, Operation::Max, Operation::UMax))
                            .Default(Operation::BAD_BINOP);
  return operation == Operation::BAD_BINOP ? nullptr : atomic.update(operation, builtin[1]);
}

Value *legacyAtomic(Builtin &builtin, StringRef name) {
  Value *relaxed = builtin.getInt32(dialect::Relaxed);
  Atomic atomic(builtin, builtin.options, builtin[0], builtin.getInt32(spv::ScopeDevice), relaxed);
  if (name == "inc" || name == "dec")
    return atomic.apply(name == "inc" ? spv::OpAtomicIIncrement : spv::OpAtomicIDecrement,
                        builtin.resultType);
  if (name == "cmpxchg" && builtin.takes("puu"))
    return atomic.compareExchange(builtin[1], builtin[2], relaxed).first;
  return builtin.takes("pu") || builtin.takes("pf") ? update(builtin, atomic, name) : nullptr;
}

Value *c11Atomic(Builtin &builtin, StringRef name) {
  name.consume_back("_explicit");
  bool compares = name.starts_with("compare_exchange_");
  size_t orders = compares ? 3 : name == "load" || name.starts_with("flag_") ? 1 : 2;
  if (builtin.size() < orders)
    return nullptr;
  auto optional = [&](size_t index, unsigned otherwise) {
    return index < builtin.size() ? builtin[index] : builtin.getInt32(otherwise);
  };
  Value *scope = optional(orders + (compares ? 2 : 1), dialect::DeviceScope);
  Atomic atomic(builtin, builtin.options, builtin[0], dialect::scopeToSpirv(builtin, scope),
                optional(orders, dialect::SequentiallyConsistent));
  if (name == "init")
    return builtin.CreateStore(builtin[1], builtin[0]);
  if (name == "load")
    return atomic.load(builtin.resultType);
  if (name == "store")
    return atomic.store(builtin[1]);
  if (name == "flag_test_and_set")
    return builtin.truth(atomic.apply(spv::OpAtomicFlagTestAndSet, builtin.getInt1Ty()));
  if (name == "flag_clear")
    return atomic.apply(spv::OpAtomicFlagClear, builtin.getVoidTy());
  if (name == "exchange" || name.consume_front("fetch_"))
    return update(builtin, atomic, name);
  if (!compares)
    return nullptr;
  auto [found, succeeded] =
      atomic.compareExchange(builtin.CreateLoad(builtin[2]->getType(), builtin[1]), builtin[2],
                             optional(orders + 1, dialect::SequentiallyConsistent));
  ir::emitIf(builtin, builtin.CreateNot(succeeded),
             [&, found = found] { builtin.CreateStore(found, builtin[1]); });
  return builtin.truth(succeeded);
}

Value *barrier(Builtin &builtin, spv::Scope group) {
  Value *scope =
      builtin.size() == 2 ? dialect::scopeToSpirv(builtin, builtin[1]) : builtin.getInt32(group);
  Value *semantics =
      dialect::semanticsOf(builtin, builtin.getInt32(dialect::SequentiallyConsistent), builtin[0]);
  return builtin.instruction(spv::OpControlBarrier, builtin.getVoidTy(),
                             {builtin.getInt32(group), scope, semantics});
}

Value *fence(Emitter &emit, Value *scope, Value *order, Value *flags) {
  return emit.instruction(spv::OpMemoryBarrier, emit.getVoidTy(),
                          {scope, dialect::semanticsOf(emit, order, flags)});
}

spv::Scope scopeOf(const Instruction &atomic, const Options &options) {
  StringRef name =
      atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic)).value_or("");
  return StringSwitch<spv::Scope>(name)
      .Cases({"singlethread", "work_item"}, spv::ScopeInvocation)
      .Cases({"subgroup", "sub_group", "wavefront"}, spv::ScopeSubgroup)
      .Cases({"workgroup", "work_group"}, spv::ScopeWorkgroup)
      .Cases({"device", "agent"}, spv::ScopeDevice)
      .Default(options.target == Target::OpenCL1_2 ? spv::ScopeDevice : spv::ScopeCrossDevice);
}

Value *lowerInstruction(Instruction &instruction, const Options &options) {
  Emitter emit(instruction);
  Value *scope = emit.getInt32(scopeOf(instruction, options));
  // OpenCL C numbers the orders as C does.
  auto order = [&](AtomicOrdering ordering) {
    return emit.getInt32(static_cast<uint32_t>(toCABI(ordering)));
  };
  auto atomic = [&](auto *access, AtomicOrdering ordering) {
    return Atomic(emit, options, access->getPointerOperand(), scope, order(ordering));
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
    return emit.pair(swap->getType(), found, succeeded);
  }
  return fence(emit, scope, order(cast<FenceInst>(instruction).getOrdering()),
               emit.getInt32(dialect::LocalFence | dialect::GlobalFence));
}

} // namespace

Value *lowerSynchronization(Builtin &builtin) {
  StringRef name = builtin.name;
  if (builtin.takes("u") || builtin.takes("uu")) {
    if (name == "barrier" || name == "work_group_barrier")
      return barrier(builtin, spv::ScopeWorkgroup);
    if (name == "sub_group_barrier")
      return barrier(builtin, spv::ScopeSubgroup);
    for (auto [fenceName, order] : {std::pair{"mem_fence", dialect::AcquireRelease},
                                    {"read_mem_fence", dialect::Acquire},
                                    {"write_mem_fence", dialect::Release}})
      if (name == fenceName)
        return fence(builtin, builtin.getInt32(spv::ScopeWorkgroup), builtin.getInt32(order),
                     builtin[0]);
  }
  if (name == "atomic_work_item_fence" && builtin.takes("uuu"))
    return fence(builtin, dialect::scopeToSpirv(builtin, builtin[2]), builtin[1], builtin[0]);
  if (builtin.size() == 0 || !builtin[0]->getType()->isPointerTy() ||
      !(name.consume_front("atomic_") || name.consume_front("atom_")))
    return nullptr;
  Value *result = c11Atomic(builtin, name);
  return result ? result : legacyAtomic(builtin, name);
}

void lowerAtomicInstructions(Function &function, const Options &options) {
  SmallVector<Instruction *> atomics;
  for (Instruction &instruction : instructions(function))
    if (instruction.isAtomic())
      atomics.push_back(&instruction);
  for (Instruction *atomic : atomics) {
    Value *result = lowerInstruction(*atomic, options);
    if (!atomic->getType()->isVoidTy())
      atomic->replaceAllUsesWith(result);
    atomic->eraseFromParent();
  }
}

} // namespace clast::kernel
