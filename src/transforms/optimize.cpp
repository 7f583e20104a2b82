#include "transforms/optimize.h"

#include "support/limits.h"
#include "transforms/pass_runner.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool hasPrivateMemory(const Function &function) {
  return any_of(function.getEntryBlock(), IsaPred<AllocaInst>);
}

/// The most instructions that unrolling may make of a loop. LLVM bounds it, unless a pragma gives
/// a count.
uint64_t unrolledSize(const Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution) {
  constexpr uint64_t boundOfLlvm = 16 << 10;
  uint64_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    if (loops.getLoopFor(block) == &loop)
      size += block->size();
  for (const Loop *inner : loop)
    size = SaturatingAdd(size, unrolledSize(*inner, loops, evolution));
  if (std::optional<int> count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return SaturatingMultiply<uint64_t>(size, std::max(*count, 1));
  uint64_t whole =
      SaturatingMultiply<uint64_t>(size, evolution.getSmallConstantMaxTripCount(&loop));
  return std::max(size, std::min(whole, boundOfLlvm));
}

/// Unrolling is only ever a hint, so past the limit it is left out and not refused.
bool mayUnroll(Function &function, PassRunner &runner, uint64_t budget) {
  if (!hasPrivateMemory(function) || function.size() == 1)
    return false;
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  uint64_t size = 0;
  for (const Loop *loop : loops)
    size = SaturatingAdd(
        size, unrolledSize(*loop, loops, runner.analysis<ScalarEvolutionAnalysis>(function)));
  return size != 0 && size <= budget;
}

void unrollLoops(Function &function, PassRunner &runner, uint64_t &budget) {
  // Unrolling an outer loop can make the trip counts of the inner ones constant.
  constexpr int rounds = 3;
  LoopUnrollOptions unrolling;
  unrolling.setPartial(false).setPeeling(false).setRuntime(false).setUpperBound(true);
  for (int round = 0; round < rounds && mayUnroll(function, runner, budget); ++round) {
    unsigned before = function.getInstructionCount();
    runner.run(function, LoopUnrollPass(unrolling));
    unsigned after = function.getInstructionCount();
    runner.simplify(function);
    budget -= std::min<uint64_t>(budget, after - std::min(before, after));
    if (after == before)
      break;
  }
}

void runScalarPasses(Function &function, PassRunner &runner) {
  runner.run(function, InstCombinePass());
  runner.run(function,
             createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  runner.run(function, GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)));
  runner.run(function, InstCombinePass());
  runner.run(function, ADCEPass());
  runner.simplify(function);
}

/// `IRBuilder` leaves these behind where folding needs the data layout.
void foldConstantExpressions(Function &function) {
  for (Instruction &instruction : instructions(function))
    for (Use &operand : instruction.operands())
      if (isa<ConstantExpr, ConstantAggregate>(operand))
        operand = ConstantFoldConstant(cast<Constant>(operand), function.getDataLayout());
}

} // namespace

void optimize(Module &module, const Options &options) {
  Optimization level = options.optimization;
  if (level == Optimization::O0)
    return;
  uint64_t growthBudget = limits::instructions / 3;
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (level == Optimization::O2 || level == Optimization::O3)
      unrollLoops(function, runner, growthBudget);
    if (level == Optimization::O3)
      runScalarPasses(function, runner);
    runner.forget(function);
  }
}

void cleanUp(Module &module) {
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    runner.removeRedundancy(function);
    runner.forget(function);
    foldConstantExpressions(function);
    for (BasicBlock &block : reverse(function))
      for (Instruction &instruction : make_early_inc_range(reverse(block)))
        if (isInstructionTriviallyDead(&instruction))
          instruction.eraseFromParent();
  }
}

} // namespace clast::transforms
