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

/// NVIDIA cannot compile some tests of a product for overflow. Regularizing makes such tests too,
/// and the types stay legal.
void disguiseOverflowTests(llvm::Module &module);

} // namespace clast::vulkan
