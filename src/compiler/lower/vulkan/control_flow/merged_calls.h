#pragma once

#include "clast/workarounds.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// In a kernel that would be huge with every call inlined, as drivers do, makes all of a function's
/// calls of one large callee a single call. Drivers take minutes for such a kernel, or crash.
///
///   f(a); x(); f(b); y();   =>   p = a, from = 0;
///                                call: f(p); if (from == 0) { x(); p = b, from = 1; goto call; }
///                                y();
///
/// Needs: lowered memory.
void mergeCalls(llvm::Module &module, const Workarounds &workarounds);

} // namespace clast::vulkan
