#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace clast::normalize {

/// Before LLVM 17, images, samplers and events were pointers, and a sampler could be an i32.
struct HandleTypes {
  /// Parameters and instructions that hold a handle. A function stands for its result.
  llvm::MapVector<const llvm::Value *, llvm::TargetExtType *> values;
  /// Operands that must be a handle, though they are constants or were calculated.
  llvm::MapVector<const llvm::Use *, llvm::TargetExtType *> operands;
};

/// Finds those values' real types from kernel metadata, mangled names and use as a sampler, and
/// carries them through variables, phis and calls. Changes nothing.
HandleTypes recoverHandleTypes(const llvm::Module &module);

} // namespace clast::normalize
