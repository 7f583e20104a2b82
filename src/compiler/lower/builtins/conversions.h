#pragma once

#include "compiler/lower/builtins/emitter.h"

namespace clast::builtins {

// These work on any device, and keep denormals.

/// Converts the bits of half values to float.
llvm::Value *emitHalfBitsToFloat(Emitter &emitter, llvm::Value *bits);
/// Rounds float or double values to the bits of half values.
llvm::Value *emitHalfBits(Emitter &emitter, llvm::Value *value, Rounding rounding);

} // namespace clast::builtins
