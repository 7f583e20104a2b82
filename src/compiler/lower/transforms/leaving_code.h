#pragma once

#include "compiler/lower/transforms/loop_ties.h"
#include "support/diagnostics.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace clast::transforms {

/// The name, without its mangling; empty for any other instruction.
llvm::StringRef builtinCalledBy(const llvm::Instruction &instruction);

/// Whether this calls a function of the subgroup, in OpenCL C's or SPIR-V's spelling.
bool isSubgroupOperation(const llvm::Instruction &instruction);

/// Finds the subgroup operations that the source had inside a loop, and that an optimizer has left
/// on a path out of it. They are those that any set of lanes may call, in two places:
///
///   for (;;) if (first(key) == key) { HERE; break; }   a loop that only lets lanes go in turn
///   for (i = 0; i < n; ++i) if (a[i]) { HERE; break; }   a side exit from a loop that counts
///
/// The same IR can come of other sources, so each of those gets a warning, if there is a sink.
std::vector<LoopTie> findLeavingOperations(const llvm::Loop &loop, const llvm::DominatorTree &tree,
                                           Diagnostics *warnings);

} // namespace clast::transforms
