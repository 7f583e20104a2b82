#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

/// First steps that both flavours of SPIR-V need.
namespace clast::transforms {

/// Replaces each alias with what it names.
void resolveAliases(llvm::Module &module);

/// Reports what the target's SPIR-V cannot express: recursion, inline assembly, exceptions, and
/// without their extensions calls through pointers and arrays of variable size. Also values that
/// are too large to be split into its types.
void checkProgram(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

void zeroPrivateVariables(llvm::Module &module);

} // namespace clast::transforms
