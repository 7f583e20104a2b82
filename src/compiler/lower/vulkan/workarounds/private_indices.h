#pragma once

#include "clast/device.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Bounds each index into a private array that has a negative term. NVIDIA splits such arrays by
/// the range of their indices, and takes that of `18 - 5 * (i % 3)` for 18 alone. Unlike a
/// disguise, a bound lets the array become registers once the driver has unrolled a loop.
///
/// If `workarounds` asks, every index is bounded. lavapipe before Mesa 24 lets an index share a
/// register with a phi that it flows into, and reads it again after the phi has changed.
///
///   element %array, %index   =>   element %array, umin(%index, LENGTH - 1)
void boundPrivateIndices(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
