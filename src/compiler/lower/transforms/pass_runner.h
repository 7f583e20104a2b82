#pragma once

#include <llvm/Analysis/LoopAnalysisManager.h>
#include <llvm/IR/PassManager.h>

namespace clast::transforms {

/// Runs LLVM's function passes under a cost model for GPUs. It registers only the analyses that
/// they use, because `PassBuilder` would link and initialize every pass that LLVM has.
class PassRunner {
public:
  explicit PassRunner(llvm::Module &module);

  /// Returns whether the function changed.
  template <class Pass> bool run(llvm::Function &function, Pass pass) {
    llvm::PreservedAnalyses preserved = pass.run(function, functionAnalyses);
    functionAnalyses.invalidate(function, preserved);
    return !preserved.areAllPreserved();
  }

  /// SROA, common subexpressions and the control-flow graph.
  void simplify(llvm::Function &function);
  void promoteVariables(llvm::Function &function);
  void removeRedundancy(llvm::Function &function);

  template <class Analysis> typename Analysis::Result &analysis(llvm::Function &function) {
    return functionAnalyses.getResult<Analysis>(function);
  }

  /// Must follow the last pass on a function, before anything else changes it.
  void forget(llvm::Function &function) { functionAnalyses.clear(function, ""); }

private:
  llvm::LoopAnalysisManager loopAnalyses;
  llvm::FunctionAnalysisManager functionAnalyses;
  llvm::ModuleAnalysisManager moduleAnalyses;
};

} // namespace clast::transforms
