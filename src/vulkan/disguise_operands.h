#pragma once

#include "clast/options.h"

namespace llvm {
class Module;
}

// These keep drivers from recognizing patterns that they get wrong, by mixing an operand with a
// zero that is not known before the launch.
//
//   fmul %x, 0.0   =>   fmul %x, bitcast(0 ^ min(NumWorkgroups.z, 1) - 1)
namespace clast::vulkan {

/// Mesa folds `x + 0`, `x * 0` and `0 / x` whatever the float controls say, which loses NaN and the
/// sign of zero.
void disguiseZeros(llvm::Module &module, const Options &options);

/// NVIDIA cannot compile some tests of a product for overflow, and lavapipe before Mesa 24 (a
/// device without divergent fences) compares `(long)x` with a constant as if `x` were unsigned.
/// Regularizing makes both patterns too, and the types stay legal.
void disguiseIntegers(llvm::Module &module, const DeviceFeatures &device);

} // namespace clast::vulkan
