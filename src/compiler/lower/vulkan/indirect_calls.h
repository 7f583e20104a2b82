#pragma once

#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// A call through a pointer chooses between the functions of its type whose address is taken. Any
/// other pointer is a trap, and so is a function that is running already, as nothing may recurse.
///
///   call %p(%x)   =>   if (%p == &f) f(%x); else if (%p == &g) g(%x); else trap
///
/// Needs: the whole program. Leaves: only direct calls; a constant byte stands for each address.
void resolveIndirectCalls(llvm::Module &module, Diagnostics &diagnostics);

} // namespace clast::vulkan
