#pragma once

#include "clast/options.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

/// Brings the IR of other producers into the conventions of `ir/conventions.h`.
namespace clast::normalize {

/// LLVM reads old bitcode, but not all old text. This rewrites what it has dropped since version
/// 14, and keeps the numbers of the lines: constant expressions in functions become instructions.
std::string upgradeText(std::string_view text);

/// Verifies a module, and refuses a foreign triple and inline assembly. Returns false on an error.
///
/// Leaves: Clang's triple and data layout; handles of `target("spirv.*")` types; kernels with
/// argument metadata; no vector of pointers. The `__spirv_*` built-ins have become those of OpenCL
/// C, unless the output is Kernel-flavour SPIR-V or the options ask for their names.
bool adopt(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Turns reads of `__spirv_BuiltIn*` into calls of OpenCL C's work-item functions.
void rewriteSpirvVariables(llvm::Module &module, Diagnostics &diagnostics);

} // namespace clast::normalize
