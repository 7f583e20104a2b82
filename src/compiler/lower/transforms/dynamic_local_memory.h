#pragma once

#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::transforms {

/// HIP's `extern __shared__` arrays all start at one block of work-group memory, whose size the
/// launch gives. That block becomes a last argument of each kernel that reaches such an array.
///
///   @tile = external addrspace(3) global [0 x i32]
///   kernel @k(ptr %out) { load @tile }   =>   kernel @k(ptr %out, ptr %shared) { load %shared }
///
/// Leaves: no declared `local` variable without a size.
void passDynamicLocalMemory(llvm::Module &module, Diagnostics &diagnostics);

} // namespace clast::transforms
