#include "transforms/optimize.h"

#include "ir/primitives.h"
#include "support/limits.h"
#include "transforms/integer_forms.h"
#include "transforms/unroll_loops.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Time goes into loops, and in a small function the costly passes take little of it.
bool deservesScalarPasses(Function &function, PassRunner &runner) {
  constexpr unsigned largest = 1000;
  return function.size() > 1 && function.getInstructionCount() <= largest &&
         !runner.analysis<LoopAnalysis>(function).empty();
}

/// Hides each product in `x * y + y` behind a copy. InstCombine would make it `(x + 1) * y`, which
/// is two instructions on a GPU and not one.
SmallVector<WeakVH> shieldMultiplyAdds(Function &function) {
  using namespace PatternMatch;
  SmallVector<WeakVH> copies;
  for (Instruction &sum : instructions(function))
    for (unsigned side = 0; side < 2 && sum.getOpcode() == Instruction::Add; ++side)
      if (Value *product = sum.getOperand(side);
          match(product, m_c_Mul(m_Specific(sum.getOperand(1 - side)), m_Unless(m_Constant())))) {
        IRBuilder<> builder(&sum);
        copies.emplace_back(ir::emitSpirvOp(builder, spv::OpCopyObject, sum.getType(), {product}));
        sum.setOperand(side, copies.back());
      }
  return copies;
}

void runScalarPasses(Function &function, PassRunner &runner) {
  SmallVector<WeakVH> shields = shieldMultiplyAdds(function);
  // A mask of the sign bit must not become a fabs, which a device may flush denormals in.
  function.addFnAttr(Attribute::NoImplicitFloat);
  runner.run(function, InstCombinePass());
  runner.run(function,
             createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  runner.run(function, GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)));
  runner.run(function, InstCombinePass());
  for (Value *shield : shields)
    if (shield)
      shield->replaceAllUsesWith(cast<CallInst>(shield)->getArgOperand(0));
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
  if (level != Optimization::O2 && level != Optimization::O3)
    return;
  uint64_t growthBudget = limits::instructions / 3;
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    unrollArrayLoops(function, runner, growthBudget);
    if (level == Optimization::O3 || deservesScalarPasses(function, runner)) {
      runScalarPasses(function, runner);
      if (options.targetsVulkan())
        unrollLoadingLoops(function, runner);
    }
    runner.forget(function);
  }
  if (options.targetsVulkan())
    hintUnrolling(module, runner);
}

void cleanUp(Module &module) {
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    runner.removeRedundancy(function);
    runner.forget(function);
    foldConstantExpressions(function);
    normalizeIntegerForms(function);
    for (BasicBlock &block : reverse(function))
      for (Instruction &instruction : make_early_inc_range(reverse(block)))
        if (isInstructionTriviallyDead(&instruction))
          instruction.eraseFromParent();
  }
}

} // namespace clast::transforms
