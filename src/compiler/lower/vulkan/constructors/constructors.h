#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Interprets the constructors of program-scope variables. No host would know to run them, so their
/// results become the variables' initial values.
///
/// Needs: built-ins expanded. Leaves: no `llvm.global_ctors`.
void runConstructors(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::vulkan
