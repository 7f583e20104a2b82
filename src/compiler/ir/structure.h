#pragma once

#include <llvm/ADT/DenseMap.h>
#include <spirv/unified1/spirv.hpp>

namespace llvm {
class BasicBlock;
}

namespace clast::ir {

/// A selection or loop of SPIR-V's structured control flow.
struct Construct {
  llvm::BasicBlock *merge = nullptr;
  /// Null for a selection.
  llvm::BasicBlock *continueTarget = nullptr;
  spv::LoopControlMask loopControl = spv::LoopControlMaskNone;
};

/// The constructs of a module, by header block.
using Structure = llvm::DenseMap<const llvm::BasicBlock *, Construct>;

} // namespace clast::ir
