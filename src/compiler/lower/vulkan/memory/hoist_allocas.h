#pragma once

#include "support/diagnostics.h"

namespace llvm {
class Function;
}

namespace clast::vulkan {

/// Moves every alloca to the entry block, since Vulkan has no stack that grows. One in a loop then
/// gives the same memory each time, so it is an error if its address can reach the next iteration.
void hoistAllocas(llvm::Function &function, Diagnostics &diagnostics);

} // namespace clast::vulkan
