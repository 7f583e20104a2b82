#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// The workaround "limit-private-memory". Where a kernel's private variables together are more than
/// the driver takes, sends the largest to the buffer that the host binds for such variables.
///
/// Needs: memory not yet lowered.
void limitPrivateMemory(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
