#pragma once

#include "clast/options.h"
#include "compiler/lower/vulkan/checks/findings.h"

#include <map>

namespace clast::checks {

/// What a work-group of one kernel keeps about its barriers and its local memory, in a buffer.
///
/// Local memory is divided into cells. Each has a stamp for its writes, its reads and its atomics,
/// and one more that has a hash of the last write in place of the site. An access leaves its stamp
/// before it looks at the others, so of two that race, at least one sees the other.
class Shadow {
public:
  /// `variables` are the kernel's `local` ones. This sets the cells of `kernel.checks`, which has
  /// its binding and `bytesPerCell`.
  Shadow(llvm::Module &module, Kernel &kernel, llvm::ArrayRef<uint32_t> variables,
         const Reflection &reflection, const Findings &findings, const Checks &checks);

  // Each takes the arguments of its step, with sites that are numbered within the kernel.
  void emitBegin(llvm::IRBuilderBase &builder, llvm::Value *size, llvm::Value *party);
  llvm::Value *emitVote(llvm::IRBuilderBase &builder, llvm::Value *place, llvm::Value *hasTrapped);
  void emitAccess(llvm::IRBuilderBase &builder, llvm::CallInst &step, CheckSite::Access access);
  void emitAcquire(llvm::IRBuilderBase &builder) const;

private:
  class AccessEmitter;

  /// The first cell of an object, or all ones if it is not in local memory. Without an object, the
  /// number of cells.
  llvm::Value *emitFirstCell(llvm::IRBuilderBase &builder, llvm::Value *object) const;
  llvm::Value *emitIndex(llvm::IRBuilderBase &builder, llvm::Value *cell, uint32_t word) const;
  void emitNextInterval(llvm::IRBuilderBase &builder) const;

  llvm::Module &module;
  const Kernel &kernel;
  const Findings &findings;
  const Checks &checks;
  WordBuffer words;
  uint32_t bytesPerCell;
  /// By the word of each variable.
  std::map<uint32_t, uint32_t> firstCells;
  PrivateWord start, groupSize, party, interval, hasAcquired;
  std::map<std::pair<CheckSite::Access, bool>, llvm::Function *> accessFunctions;
};

} // namespace clast::checks
