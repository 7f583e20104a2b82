#pragma once

#include "compiler/lower/transforms/pass_runner.h"

namespace clast::transforms {

/// Unrolls the loops that index small private arrays completely, so that the arrays can become
/// values. `budget` is the number of instructions that unrolling may still add to the module.
void unrollArrayLoops(llvm::Function &function, PassRunner &runner, uint64_t &budget);

/// Unrolls short loops over buffers whose trip count is not known, so that several loads are in
/// flight at once. Vulkan drivers unroll only loops with a constant count.
void unrollLoadingLoops(llvm::Function &function, PassRunner &runner);

/// Asks the Vulkan driver to unroll the loops with a constant count that stay small enough. Left to
/// itself it has a graphics shader's budget, which costs a tiled matrix product a sixth of its
/// speed.
void hintUnrolling(llvm::Module &module, PassRunner &runner);

} // namespace clast::transforms
