#pragma once

#include "compiler/lower/vulkan/checks/words.h"

namespace clast::checks {

/// The first bug of each work-item, which it keeps to itself until it ends.
class Findings {
public:
  explicit Findings(llvm::Module &module);

  /// Sites are numbered within their kernel. All but `isBug` are words.
  void emitNote(llvm::IRBuilderBase &builder, llvm::Value *isBug, llvm::Value *site,
                llvm::Value *object, llvm::Value *low, llvm::Value *high) const;
  llvm::Value *emitIsRunaway(llvm::IRBuilderBase &builder) const;
  /// `ids` are the arguments of `Step::Report`.
  void emitReport(llvm::IRBuilderBase &builder, const WordBuffer &reports, uint32_t sites,
                  llvm::ArrayRef<llvm::Value *> ids) const;

private:
  /// The site counts from 1.
  PrivateWord site, object, positionLow, positionHigh;
  PrivateWord roundsSinceBug;
  llvm::Function *note;
};

} // namespace clast::checks
