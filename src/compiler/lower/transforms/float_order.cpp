#include "compiler/lower/transforms/float_order.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/reach.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool hidesFloat(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->getIntrinsicID() == Intrinsic::arithmetic_fence || intrinsic->isVolatile();
  if (!isa<LoadInst, StoreInst>(instruction) || !instruction.isVolatile())
    return false;
  // Shared integers are flags and counters; a private one may hold the bits of a float.
  const unsigned space = getLoadStoreAddressSpace(&instruction);
  return !getLoadStoreType(&instruction)->isIntegerTy() ||
         (space != ir::Global && space != ir::Local);
}

} // namespace

void keepFloatOrder(Module &module) {
  for (Function *function : ir::functionsRunWith(module, hidesFloat))
    for (Instruction &instruction : instructions(function))
      if (isa<FPMathOperator>(instruction))
        instruction.setHasAllowReassoc(false);
}

} // namespace clast::transforms
