#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Returns at once from the lanes that pad a work-group to a software device's vector width. Their
/// loads give zero, so they may never leave a loop, and they would use up the trips that the driver
/// allows all of a kernel's loops together. No real work-item takes that exit.
///
///   body   =>   if (local_id.x >= local_size.x || local_id.z >= local_size.z) return; body
///
/// Needs: work-item primitives not yet lowered.
void stopIdleLanes(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
