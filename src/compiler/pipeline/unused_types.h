#pragma once

#include "options/forward.h"

namespace llvm {
class Module;
}

namespace clast::compiler {

/// Built-ins and LLVM's passes use 8-, 16- and 64-bit integers where they may, even if the program
/// has none. Where `options` ask to avoid that, this takes such types from the device's features.
Options withoutUnusedTypes(Options options, const llvm::Module &module);

} // namespace clast::compiler
