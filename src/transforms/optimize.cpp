#include "transforms/optimize.h"

#include "transforms/pass_runner.h"

#include <llvm/Analysis/ConstantFolding.h>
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

void unrollLoops(Function &function, PassRunner &runner) {
  // Unrolling an outer loop can make the trip counts of the inner ones constant.
  constexpr int rounds = 3;
  LoopUnrollOptions unrolling;
  unrolling.setPartial(false).setPeeling(false).setRuntime(false).setUpperBound(true);
  for (int round = 0; round < rounds && hasPrivateMemory(function) && runner.hasLoops(function);
       ++round) {
    unsigned before = function.getInstructionCount();
    runner.run(function, LoopUnrollPass(unrolling));
    bool unrolled = function.getInstructionCount() != before;
    runner.simplify(function);
    if (!unrolled)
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
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (level == Optimization::O2 || level == Optimization::O3)
      unrollLoops(function, runner);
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
