#include "compiler/lower/transforms/loop_accesses.h"

#include "compiler/ir/primitives.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Other work-items can tell where such an instruction runs, so its loop keeps its shape.
bool isWatched(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return instruction.isAtomic() || instruction.isVolatile() ||
         (call && (call->isConvergent() ||
                   (call->mayWriteToMemory() && !ir::isPrimitive(*call, ir::Primitive::Check))));
}

bool hasFixedAccess(const Loop &loop) {
  bool found = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      if (isWatched(instruction))
        return false;
      const Value *pointer = getLoadStorePointerOperand(&instruction);
      found |= pointer && loop.isLoopInvariant(pointer);
    }
  return found;
}

/// LICM moves only what is sure to run, and the body of a `for` loop is not, until the loop tests
/// its condition at the end.
bool rotateLoopsWithFixedAccesses(Function &function, PassRunner &runner) {
  constexpr unsigned largestCopiedCondition = 32;
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (hasFixedAccess(*loop))
      changed |= LoopRotation(loop, &loops, &runner.analysis<TargetIRAnalysis>(function),
                              &runner.analysis<AssumptionAnalysis>(function),
                              &runner.analysis<DominatorTreeAnalysis>(function), nullptr, nullptr,
                              SimplifyQuery(function.getDataLayout()), true, largestCopiedCondition,
                              false);
  if (changed)
    runner.forget(function);
  return changed;
}

void hoistInvariants(Function &function, PassRunner &runner) {
  runner.run(function,
             createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
}

} // namespace

void moveAccessesOutOfLoops(Function &function, PassRunner &runner) {
  hoistInvariants(function, runner);
  if (rotateLoopsWithFixedAccesses(function, runner))
    hoistInvariants(function, runner);
}

} // namespace clast::transforms
