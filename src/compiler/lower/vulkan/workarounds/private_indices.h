#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Bounds indices into private arrays. Unlike a disguise, a bound lets the array become registers
/// once the driver has unrolled a loop.
///
/// "bound-negative-indices" is for a driver that splits arrays by the range of their indices, and
/// takes that of `18 - 5 * (i % 3)` for 18 alone. "bound-private-indices" bounds every index, for
/// one that lets an index share a register with a phi that it flows into.
///
///   element %array, %index   =>   element %array, umin(%index, LENGTH - 1)
void boundPrivateIndices(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
