#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Replaces the instructions that some drivers get wrong, as far as `workarounds` asks.
///
///   icmp slt %a, %b   =>   icmp ult (xor %a, SIGN), (xor %b, SIGN)
///
/// Needs: finished IR, as an optimization would bring them back. Leaves: the same control flow.
void applyWorkarounds(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
