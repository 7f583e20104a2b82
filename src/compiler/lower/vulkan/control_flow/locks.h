#pragma once

#include "compiler/ir/reach.h"

#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace clast::vulkan {

/// A loop that polls, and the writes outside it that its work-items may be waiting for.
struct Lock {
  const llvm::Loop *loop = nullptr;
  llvm::SmallVector<llvm::Instruction *> releases;
  /// The loop's header if that dominates the releases. Else the block at whose end the ways to them
  /// and to the loop part, as after a first attempt, or before a lock that only some take.
  llvm::BasicBlock *start = nullptr;
  bool holdsCollective = false;
};

/// These count on the work-items that have met again after a loop.
bool isCollective(const llvm::Instruction &instruction);

/// No collective operation, or call of one of `collectives`, lies between a lock's start and its
/// releases, except in its loop. Past `waitsToPass` other waiting loops, a release counts only if
/// the loop or a first attempt dominates it.
std::vector<Lock> findLocks(const llvm::DominatorTree &tree, const llvm::LoopInfo &loops,
                            const ir::FunctionSet &collectives, unsigned waitsToPass);

} // namespace clast::vulkan
