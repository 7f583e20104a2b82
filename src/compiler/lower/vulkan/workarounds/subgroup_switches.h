#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Makes two-way branches of every switch in a function that leads to a subgroup operation. A
/// driver may otherwise never leave a loop that elects a lane, in one of a switch's cases.
///
///   switch %x [1: a, 2: b] else c   =>   %x < 2 ? (%x == 1 ? a : c) : (%x == 2 ? b : c)
///
/// Needs: control flow not yet structured. Leaves: such functions reducible, as making them so
/// would bring a switch back.
void branchAroundSubgroups(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
