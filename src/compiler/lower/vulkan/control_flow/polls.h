#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class DominatorTree;
class Instruction;
class Loop;
} // namespace llvm

/// How a loop learns what other work-items do.
namespace clast::vulkan {

using Instructions = llvm::SmallSetVector<llvm::Instruction *, 8>;

bool readsSharedMemory(const llvm::Instruction &instruction);

/// All that decides when a loop ends, within that loop.
Instructions exitInputsOf(const llvm::Loop &loop, const llvm::DominatorTree &tree);

} // namespace clast::vulkan
