#pragma once

namespace llvm {
class Function;
}

/// Steps around the shapes of code on which LLVM's passes take quadratic time.
namespace clast::transforms {

/// Whether hundreds of edges meet, perhaps by way of empty blocks. For each edge that SimplifyCFG
/// moves past such a block, it looks at all the others.
bool hasCrowdedJoin(llvm::Function &function);

/// Does that part of SimplifyCFG's work at little cost, where there are no phis yet.
void bypassEmptyBlocks(llvm::Function &function);

/// Makes loads and stores of the small copies of a variable that has hundreds. For each copy that
/// SROA rewrites, it would look at all uses of that variable again.
void expandCrowdedCopies(llvm::Function &function);

} // namespace clast::transforms
