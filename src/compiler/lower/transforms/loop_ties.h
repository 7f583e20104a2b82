#pragma once

#include "options/profile.h"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class BasicBlock;
class Instruction;
} // namespace llvm

namespace clast::transforms {

/// An instruction that must run in the round of a loop in which a work-item reaches it.
struct LoopTie {
  llvm::Instruction *instruction = nullptr;
  /// Dominates the instruction.
  llvm::BasicBlock *header = nullptr;
  /// Work-items that are still in the loop may be waiting for it.
  bool isAwaited = true;
};

/// Adds an edge that is never taken from behind each instruction back to its loop's header. To a
/// compiler, code from which no edge leads back is no part of the loop, so it would run only when
/// the whole subgroup has left. With the edge, no pass of ours or of a driver's can put it there.
///
///   if (mine) { unlock(); break; }   =>   if (mine) { unlock(); if (never) continue; break; }
void tieToLoops(llvm::ArrayRef<LoopTie> ties, target::Flavour flavour);

/// Whether this is a part of the test for an awaited tie's edge, in a module for Vulkan.
bool marksAwaitedTie(const llvm::Instruction &instruction);

} // namespace clast::transforms
