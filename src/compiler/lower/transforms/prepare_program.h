#pragma once

#include "support/diagnostics.h"

namespace llvm {
class Module;
}

/// First steps that both flavours of SPIR-V need.
namespace clast::transforms {

/// Replaces each alias with what it names.
void resolveAliases(llvm::Module &module);

/// Reports what SPIR-V cannot express: recursion, calls through pointers, inline assembly, arrays
/// of variable size, exceptions. Also values that are too large to be split into its types.
void checkProgram(llvm::Module &module, Diagnostics &diagnostics);

void zeroPrivateVariables(llvm::Module &module);

} // namespace clast::transforms
