#pragma once

#include "clast/device.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// For lavapipe before Mesa 24, returns at once from the lanes
/// that pad a work-group to its vector width. Their loads give zero, so they may never leave a
/// loop, and they would use up the iterations that lavapipe allows all of a kernel's loops
/// together.
///
/// Needs: work-item primitives not yet lowered.
void stopIdleLanes(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
