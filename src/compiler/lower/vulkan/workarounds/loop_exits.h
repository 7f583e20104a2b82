#pragma once

#include "clast/workarounds.h"
#include "compiler/ir/structure.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Adds an exit that is never taken to each loop that work-items may leave at different times, and
/// to each that has no exit, as far as `workarounds` asks.
///
/// Some software devices compute a loop's values anew in each round that any
/// work-item takes, also for those that have left, for which a load gives zero. Only a phi keeps
/// its value. With two exits, whatever outlives the loop passes through a phi that the driver
/// cannot remove, and so do the variables that the driver itself turns into values.
///
/// Needs: structured control flow, whose blocks are in order.
void addLoopExits(llvm::Module &module, const ir::Structure &structure,
                  const Workarounds &workarounds);

} // namespace clast::vulkan
