#include "compiler/lower/transforms/pass_runner.h"

#include "compiler/ir/promote.h"
#include "compiler/lower/transforms/gpu_cost_model.h"
#include "compiler/lower/transforms/kernel_aliases.h"
#include "compiler/lower/transforms/large_functions.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

using namespace llvm;

namespace clast::transforms {
namespace {

template <class... Analyses, class Manager> void registerAll(Manager &manager) {
  (manager.registerPass([] { return Analyses(); }), ...);
}

} // namespace

PassRunner::PassRunner(Module &module) {
  registerAll<AssumptionAnalysis, BasicAA, DominatorTreeAnalysis, KernelAliases,
              LastRunTrackingAnalysis, LazyValueAnalysis, LoopAnalysis, MemoryDependenceAnalysis,
              MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis, PassInstrumentationAnalysis,
              PostDominatorTreeAnalysis, ScalarEvolutionAnalysis, ScopedNoAliasAA>(
      functionAnalyses);
  registerAll<PassInstrumentationAnalysis>(loopAnalyses);
  registerAll<PassInstrumentationAnalysis, ProfileSummaryAnalysis>(moduleAnalyses);
  functionAnalyses.registerPass([] { return TargetIRAnalysis(gpuCostModel); });
  functionAnalyses.registerPass([&] {
    // There is no C library for LLVM to recognize or to call.
    TargetLibraryInfoImpl library(module.getTargetTriple());
    library.disableAllFunctions();
    return TargetLibraryAnalysis(std::move(library));
  });
  functionAnalyses.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
    aliases.registerFunctionAnalysis<KernelAliases>();
    return aliases;
  });
  functionAnalyses.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(moduleAnalyses); });
  functionAnalyses.registerPass([&] { return LoopAnalysisManagerFunctionProxy(loopAnalyses); });
  loopAnalyses.registerPass([&] { return FunctionAnalysisManagerLoopProxy(functionAnalyses); });
}

void PassRunner::promoteVariables(Function &function) {
  constexpr size_t manyBlocks = 256;
  constexpr size_t fewPhiInputs = 50000;
  if (function.size() > manyBlocks) {
    const bool promotedAll =
        ir::promoteVariables(function, fewPhiInputs + 2 * size_t{function.getInstructionCount()});
    forget(function);
    if (!promotedAll)
      return;
  }
  expandCrowdedCopies(function);
  run(function, SROAPass(SROAOptions::ModifyCFG));
}

void PassRunner::removeRedundancy(Function &function) { run(function, EarlyCSEPass()); }

void PassRunner::simplify(Function &function) {
  if (hasCrowdedJoin(function)) {
    bypassEmptyBlocks(function);
    forget(function);
  }
  promoteVariables(function);
  removeRedundancy(function);
  if (function.size() > 1 && !hasCrowdedJoin(function))
    run(function, SimplifyCFGPass());
}

} // namespace clast::transforms
