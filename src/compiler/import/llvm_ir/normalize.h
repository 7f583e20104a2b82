#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

/// Brings the IR of other producers into the conventions of `ir/conventions.h`.
namespace clast::normalize {

/// LLVM reads old bitcode, but not all old text. This rewrites what it has dropped since version
/// 14, and keeps the numbers of the lines: constant expressions in functions become instructions.
std::string upgradeText(std::string_view text);

/// Verifies a module, and refuses a foreign triple, and inline assembly unless the output is IR.
/// Returns false on an error.
///
/// Leaves: Clang's triple and data layout; handles of `target("spirv.*")` types; kernels with
/// argument metadata.
bool adopt(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::normalize
