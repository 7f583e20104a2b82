#include "compiler/lower/vulkan/checks/checks.h"

#include "clast/options.h"
#include "compiler/ir/reach.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "compiler/lower/vulkan/checks/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::checks {
namespace {

bool hasKnownEnd(const Loop &loop, ScalarEvolution &evolution) {
  const auto *most = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(&loop));
  return most && most->getAPInt().isIntN(32);
}

} // namespace

void endRunawayLoops(Module &module, const Options &options) {
  if (!options.checks.any())
    return;
  transforms::PassRunner runner(module);
  for (Function *function : ir::functionsRunWith(module, [](const Instruction &instruction) {
         return stepOf(instruction) == Step::Access || stepOf(instruction) == Step::Note ||
                stepOf(instruction) == Step::Barrier;
       })) {
    SmallVector<BasicBlock *> headers;
    for (const Loop *loop : runner.analysis<LoopAnalysis>(*function).getLoopsInPreorder())
      if (!hasKnownEnd(*loop, runner.analysis<ScalarEvolutionAnalysis>(*function)))
        headers.push_back(loop->getHeader());
    runner.forget(*function);
    for (BasicBlock *header : headers) {
      IRBuilder<> builder(header, header->getFirstNonPHIIt());
      Value *givesUp = emitStep(builder, Step::IsRunaway, builder.getInt1Ty(), {});
      builder.SetInsertPoint(
          SplitBlockAndInsertIfThen(givesUp, builder.GetInsertPoint(), /*Unreachable=*/true));
      builder.CreateIntrinsic(Intrinsic::trap, {});
    }
  }
}

} // namespace clast::checks
