#include "compiler/ir/synchronization.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace clast::ir {

bool isOrderedAtomic(const Instruction &instruction) {
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isStrongerThanMonotonic(exchange->getMergedOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isStrongerThanMonotonic(update->getOrdering());
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isStrongerThanMonotonic(load->getOrdering());
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isStrongerThanMonotonic(store->getOrdering());
  return isa<FenceInst>(instruction);
}

bool mayWait(const Instruction &instruction) {
  if (instruction.isAtomic())
    return !isa<AtomicRMWInst>(instruction) || !instruction.use_empty();
  const Value *pointer = getLoadStorePointerOperand(&instruction);
  return instruction.isVolatile() && !(pointer && isa<AllocaInst>(getUnderlyingObject(pointer)));
}

} // namespace clast::ir
