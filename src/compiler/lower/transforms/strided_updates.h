#pragma once

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace clast::transforms {

/// Frees the loads of a loop that updates every n-th element from its earlier stores. They are of
/// other elements unless n is 0, and then the value is still at hand.
///
///   a[i * n] += x;   =>   t = (n == 0 && i != 0 ? t : a[i * n]) + x; a[i * n] = t;
///
/// Needs: a simplified loop that tests its condition at the end.
void separateStridedUpdates(llvm::Loop &loop, llvm::ScalarEvolution &evolution,
                            llvm::AAResults &aliases);

/// Whether they are copies of such a pair, from different rounds.
bool areOfOneStridedUpdate(const llvm::StoreInst &earlier, const llvm::LoadInst &later);

} // namespace clast::transforms
