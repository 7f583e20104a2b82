#pragma once

#include "compiler/lower/builtins/emitter.h"

namespace clast::builtins {

/// Whether the options allow the accuracy of `-cl-unsafe-math-optimizations`.
bool relaxesMath(const Options &options);

/// Emits a math function whose result has the type of its first operand, by its OpenCL C name, in
/// the cheapest way that is as accurate as the options ask. Any integer operand is of i32.
llvm::Value *emitMath(Emitter &emitter, llvm::StringRef name, Values operands);

/// The same with the device's instructions, whatever their accuracy. Null if it has none.
llvm::Value *emitNativeMath(Emitter &emitter, llvm::StringRef name, Values operands);

/// The two results of sincos, frexp, remquo or lgamma_r.
std::pair<llvm::Value *, llvm::Value *> emitMathPair(Emitter &emitter, llvm::StringRef name,
                                                     Values operands);

/// The fractional and the integral part, as `modf` gives them.
std::pair<llvm::Value *, llvm::Value *> emitModf(Emitter &emitter, llvm::Value *value);

} // namespace clast::builtins
