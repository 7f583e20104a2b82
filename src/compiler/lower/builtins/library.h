#pragma once

#include "compiler/lower/builtins/emitter.h"

/// The functions in `library/`, each embedded as a bitcode module of its own. They take and give
/// scalars and vectors, and have neither pointers nor effects. Until `lowerFloatOperations` they
/// are only declared: the optimizer can merge and move their calls, and spends no time on them.
namespace clast::builtins {

/// Calls the float or double form of a function, going by the first argument that is one of these.
llvm::Value *callLibrary(Emitter &emitter, llvm::StringRef name, llvm::Type *result,
                         Values arguments);

/// The name that `callLibrary` was given, or an empty string for any other function.
llvm::StringRef libraryName(const llvm::Function &function);

/// Gives a declared library function its body, which may declare more of them, and built-ins.
/// Returns false if the library has no function of that name and type.
bool defineFromLibrary(llvm::Function &declaration);

} // namespace clast::builtins
