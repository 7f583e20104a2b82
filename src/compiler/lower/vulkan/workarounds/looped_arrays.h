#pragma once

#include "clast/workarounds.h"
#include "compiler/ir/structure.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Ends each trip of a loop that has inner loops with a write to every private array that it
/// indexes, also in the functions that it calls. The write changes nothing:
///
///   a[0] = unknownZero != -1 ? a[0] : 0;
///
/// A driver that keeps such an array in registers looks for the write that each access follows. If
/// that search goes back from the end of an outer loop and into an inner one, it can end at an
/// instruction that the driver has deleted. This write stops the search before any inner loop.
///
/// Needs: structured control flow, whose blocks are in order.
void touchLoopedArrays(llvm::Module &module, const ir::Structure &structure,
                       const Workarounds &workarounds);

} // namespace clast::vulkan
