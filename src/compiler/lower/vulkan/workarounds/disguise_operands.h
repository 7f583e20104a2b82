#pragma once

#include "clast/workarounds.h"
#include "options/forward.h"

namespace llvm {
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

// These keep drivers from recognizing patterns that they get wrong, by mixing an operand with a
// zero that is not known before the launch.
//
//   fmul %x, 0.0   =>   fmul %x, bitcast(0 ^ min(NumWorkgroups.z, 1) - 1)
namespace clast::vulkan {

/// For the operands that `risky_floats.h` finds.
void disguiseZeros(llvm::Module &module, const MathOptions &math, const Workarounds &workarounds);

/// For the operands that `risky_copies.h` finds.
void disguiseCopies(llvm::Module &module, const Workarounds &workarounds);

/// For the operands that `risky_integers.h` finds. Regularizing makes such patterns too, so this
/// comes after it, and the types stay legal.
void disguiseIntegers(llvm::Module &module, const Workarounds &workarounds);

/// An i32 that is the same for all work-items.
/// What a driver learns of the zero of one `dimension` tells it nothing of the others.
llvm::Value *emitUnknownZero(llvm::IRBuilderBase &builder, unsigned dimension = 2);

} // namespace clast::vulkan
