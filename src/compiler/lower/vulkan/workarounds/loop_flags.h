#pragma once

#include "clast/workarounds.h"
#include "compiler/ir/structure.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Carries a bool round a loop as an integer, unless it starts or goes on as a constant. A driver's
/// compiler may crash on a phi of two bools that were both computed before the loop.
///
///   phi i1 [%a], [%b]   =>   icmp ne (phi i32 [zext %a], [zext %b]), 0
///
/// Needs: structured control flow, since structuring makes such phis. Leaves: the same blocks.
void widenLoopFlags(llvm::Module &module, const ir::Structure &structure,
                    const Workarounds &workarounds);

} // namespace clast::vulkan
