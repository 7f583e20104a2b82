#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class AllocaInst;
class BasicBlock;
class Function;
} // namespace llvm

namespace clast::vulkan {

/// Keeps a function's phis in variables while its edges are rerouted.
class SuspendedPhis {
public:
  explicit SuspendedPhis(llvm::Function &function);

  /// Notes that a routing variable now leads to the block, so that the graph has paths to it on
  /// which its variables are not set. They would seem alive all around the enclosing loops.
  void markRouted(llvm::BasicBlock *block);

  /// Restores SSA form, for the phis and for values that no longer dominate their uses.
  void restore();

private:
  struct BlockVariables {
    llvm::Instruction *lastLoad = nullptr;
    llvm::BasicBlock *dominator = nullptr;
    llvm::SmallVector<llvm::AllocaInst *, 4> variables;
  };

  llvm::Function &function;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> original;
  llvm::DenseMap<llvm::BasicBlock *, BlockVariables> blocks;
};

} // namespace clast::vulkan
