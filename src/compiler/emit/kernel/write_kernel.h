#pragma once

#include "compiler/ir/annotations.h"
#include "options/forward.h"
#include "spirv/builder.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::writer {

/// Writes what the passes of `kernel/kernel.h` leave as SPIR-V for OpenCL, in the lowest version
/// and with the fewest capabilities that it needs. It repairs nothing.
spirv::Words writeKernel(const llvm::Module &module, const ir::PointerTypes &pointers,
                         const ir::LoopControls &loops, const Options &options,
                         Diagnostics &diagnostics);

} // namespace clast::writer
