#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Bounds each index into a private array that has a negative term. NVIDIA splits such arrays by
/// the range of their indices, and takes that of `18 - 5 * (i % 3)` for 18 alone. Unlike a
/// disguise, a bound lets the array become registers once the driver has unrolled a loop.
///
///   element %array, %index   =>   element %array, umin(%index, LENGTH - 1)
void boundPrivateIndices(llvm::Module &module);

} // namespace clast::vulkan
