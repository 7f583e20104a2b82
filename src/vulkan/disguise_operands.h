#pragma once

#include "clast/options.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Keeps drivers from recognizing patterns that they get wrong, by mixing an operand with a zero
/// that is not known before the launch.
///
///   fmul %x, 0.0   =>   fmul %x, bitcast(0 | min(NumWorkgroups.z, 1) - 1)
///
/// Mesa folds `x + 0`, `x * 0` and `0 / x` whatever the float controls say, which loses NaN and the
/// sign of zero. NVIDIA cannot compile a test of a widened product for overflow.
void disguiseOperands(llvm::Module &module, const Options &options);

} // namespace clast::vulkan
