#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// The workaround "merge-fixed-local-loads". Gives the loads from `local` arrays whose indices are
/// or may become constant a base that is not constant, since only then does a driver merge
/// neighbours into one wide load.
///
///   t[4] + t[5]   =>   t[4 * zero + 4] + t[4 * zero + 5]
///
/// Needs: memory lowered.
void rebaseFixedLocalLoads(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
