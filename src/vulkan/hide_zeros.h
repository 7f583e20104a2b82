#pragma once

#include "clast/options.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Mesa folds `x + 0`, `x * 0` and `0 / x` whatever the float controls say, which loses NaN and the
/// sign of zero. This makes such zeros values that no driver knows before the launch.
///
///   fmul %x, 0.0   =>   fmul %x, bitcast(min(NumWorkgroups.z, 1) - 1)
void hideZeros(llvm::Module &module, const Options &options);

} // namespace clast::vulkan
