#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Makes the module a closed program, whose only entries are its kernels, and drops what they do
/// and constructors do not reach. Reports what no Vulkan device can
/// do: recursion, calls through pointers, inline assembly, arrays of variable size.
void closeProgram(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Reports each call of a function that has no body and is no intrinsic or primitive.
void checkCallsAreDefined(llvm::Module &module, Diagnostics &diagnostics);

} // namespace clast::vulkan
