#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace clast::transforms {

/// What OpenCL adds to LLVM's alias analysis: local memory is not global memory, each `local`
/// argument has memory of its own, and so has a parameter that `ir::isDistinct`. It says
/// nothing of a function that `ir::mayWait`, since LLVM would move accesses out of its locks.
class KernelAliases : public llvm::AnalysisInfoMixin<KernelAliases> {
public:
  struct Result : llvm::AAResultBase {
    explicit Result(bool mayWait) : mayWait(mayWait) {}

    llvm::AliasResult alias(const llvm::MemoryLocation &first, const llvm::MemoryLocation &second,
                            llvm::AAQueryInfo &, const llvm::Instruction *) const;
    static bool invalidate(llvm::Function &, const llvm::PreservedAnalyses &,
                           llvm::FunctionAnalysisManager::Invalidator &) {
      return false;
    }

    bool mayWait;
  };

  static Result run(llvm::Function &function, llvm::FunctionAnalysisManager &);

  static inline llvm::AnalysisKey Key; // NOLINT(readability-identifier-naming): LLVM's name
};

/// The argument or variable that a pointer was computed from, through any number of steps and
/// loops; null if there may be several.
const llvm::Value *onlyObjectOf(const llvm::Value *pointer);

} // namespace clast::transforms
