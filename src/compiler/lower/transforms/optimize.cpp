#include "compiler/lower/transforms/optimize.h"

#include "clast/options.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/transforms/early_loads.h"
#include "compiler/lower/transforms/integer_forms.h"
#include "compiler/lower/transforms/loop_accesses.h"
#include "compiler/lower/transforms/unroll_loops.h"
#include "options/profile.h"
#include "support/limits.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Time goes into loops, and in a small function the costly passes take little of it.
bool deservesScalarPasses(Function &function, PassRunner &runner, Optimization level) {
  // They take quadratic time in the blocks.
  constexpr size_t mostBlocks = 4096;
  if (level == Optimization::O3)
    return function.size() <= mostBlocks;
  constexpr unsigned largest = 1000;
  return function.size() > 1 && function.getInstructionCount() <= largest &&
         !runner.analysis<LoopAnalysis>(function).empty();
}

/// Copies behind which InstCombine cannot see an operand.
using Shields = SmallVector<WeakVH>;

void shield(Use &operand, Shields &shields) {
  IRBuilder<> builder(cast<Instruction>(operand.getUser()));
  operand = ir::emitSpirvOp(builder, spv::OpCopyObject, operand->getType(), {operand});
  shields.emplace_back(operand);
}

/// InstCombine would make `x * y + y` into `(x + 1) * y`, which is two instructions on a GPU and
/// not one.
void shieldMultiplyAdds(Function &function, Shields &shields) {
  using namespace PatternMatch;
  for (Instruction &sum : instructions(function))
    for (unsigned side = 0; side < 2 && sum.getOpcode() == Instruction::Add; ++side)
      if (match(sum.getOperand(side),
                m_c_Mul(m_Specific(sum.getOperand(1 - side)), m_Unless(m_Constant()))))
        shield(sum.getOperandUse(side), shields);
}

bool reachesChoice(const Value *pointer) {
  return any_of(pointer->users(), [](const User *user) {
    return isa<SelectInst, PHINode>(user) ||
           (isa<GetElementPtrInst, AddrSpaceCastInst>(user) && reachesChoice(user));
  });
}

/// InstCombine reads a constant in place of a variable that is a copy of it. Where a pointer is
/// chosen, LLVM 22 then leaves the other choice in the old address space.
void shieldCopiedConstants(Function &function, Shields &shields) {
  for (Instruction &instruction : instructions(function))
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
      if (const Value *variable = copy->getDest();
          isa<AllocaInst>(variable) && reachesChoice(variable))
        shield(copy->getRawSourceUse(), shields);
}

void runScalarPasses(Function &function, PassRunner &runner) {
  Shields shields;
  shieldMultiplyAdds(function, shields);
  shieldCopiedConstants(function, shields);
  // A mask of the sign bit must not become a fabs, which a device may flush denormals in.
  function.addFnAttr(Attribute::NoImplicitFloat);
  runner.run(function, InstCombinePass());
  moveAccessesOutOfLoops(function, runner);
  runner.run(function, GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)));
  shieldCopiedConstants(function, shields);
  runner.run(function, InstCombinePass());
  for (Value *copy : shields)
    if (copy)
      copy->replaceAllUsesWith(cast<CallInst>(copy)->getArgOperand(0));
  runner.run(function, ADCEPass());
  runner.simplify(function);
}

/// What a driver does not know is that buffers differ.
bool hasDistinctBuffers(const Function &function) {
  constexpr unsigned largest = 10000;
  return any_of(function.args(), ir::isDistinct) && function.getInstructionCount() <= largest;
}

void removeRepeatedAccesses(Function &function, PassRunner &runner) {
  runner.run(function, EarlyCSEPass(/*UseMemorySSA=*/true));
  // Programs sum in local memory without barriers, trusting that a subgroup runs in step.
  if (none_of(instructions(function), [](const Instruction &instruction) {
        return isa<StoreInst>(instruction) &&
               getLoadStoreAddressSpace(&instruction) != ir::Global &&
               getLoadStoreAddressSpace(&instruction) != ir::Private;
      }))
    runner.run(function, DSEPass());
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
    if (deservesScalarPasses(function, runner, level)) {
      runScalarPasses(function, runner);
      if (!target::profileOf(options).unrollsLoops)
        unrollLoadingLoops(function, runner);
    }
    if (hasDistinctBuffers(function)) {
      removeRepeatedAccesses(function, runner);
      loadEarly(function, runner);
    }
    runner.forget(function);
  }
  if (!target::profileOf(options).unrollsLoops)
    hintUnrolling(module, runner);
}

void cleanUp(Module &module) {
  PassRunner runner(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    // The workaround "remove-unentered-loops".
    if (function.size() > 1)
      runner.run(function, SCCPPass());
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
