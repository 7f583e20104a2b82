#include "compiler/lower/vulkan/sequential_atomics.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/reach.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr AtomicOrdering sequential = AtomicOrdering::SequentiallyConsistent;

bool isSequentialFence(const Instruction &instruction) {
  const auto *fence = dyn_cast<FenceInst>(&instruction);
  return fence && fence->getOrdering() == sequential &&
         fence->getSyncScopeID() != SyncScope::SingleThread;
}

/// Stores `value` by an update of the location that `access` names. Null leaves it as it is.
template <class Access>
Value *emitUpdate(Access &access, AtomicOrdering ordering, Type *type, Value *value) {
  IRBuilder<> builder(&access);
  Type *bits = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *old = builder.CreateAtomicRMW(
      value ? AtomicRMWInst::Xchg : AtomicRMWInst::Or, access.getPointerOperand(),
      value ? builder.CreateBitCast(value, bits) : Constant::getNullValue(bits), access.getAlign(),
      ordering, access.getSyncScopeID());
  return builder.CreateBitCast(old, type);
}

void makeUpdate(Instruction &access, bool isFenced) {
  auto takesPart = [&](AtomicOrdering ordering) {
    return ordering == sequential || (isFenced && isStrongerThanUnordered(ordering));
  };
  if (auto *load = dyn_cast<LoadInst>(&access);
      load && takesPart(load->getOrdering()) && load->getPointerAddressSpace() != ir::Constant) {
    load->replaceAllUsesWith(emitUpdate(*load, load->getOrdering(), load->getType(), nullptr));
    load->eraseFromParent();
  } else if (auto *store = dyn_cast<StoreInst>(&access); store && takesPart(store->getOrdering())) {
    Value *value = store->getValueOperand();
    emitUpdate(*store, store->getOrdering(), value->getType(), value);
    store->eraseFromParent();
  } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&access);
             exchange && takesPart(exchange->getFailureOrdering())) {
    emitUpdate(*exchange, exchange->getFailureOrdering(), exchange->getNewValOperand()->getType(),
               nullptr);
  }
}

} // namespace

void orderAtomicsSequentially(Module &module) {
  const DenseSet<Function *> fenced(from_range, ir::functionsRunWith(module, isSequentialFence));
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (instruction.isAtomic())
        makeUpdate(instruction, fenced.contains(&function));
}

} // namespace clast::vulkan
