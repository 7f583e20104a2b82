#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::transforms {

/// Rewrites whatever LLVM may have made into types and operations that the target's SPIR-V has.
/// Function signatures, phis and members of struct and array values change with their types.
///
/// Needs, for Vulkan: memory lowered, so that loads, stores, atomics and primitives already have
/// legal types, and floating-point operations lowered.
///
/// Leaves: i1 and those of i8, i16, i32 and i64 that the device has; vectors of 2 to 4 lanes (for
/// OpenCL also 8 and 16); on i1 only and, or, xor, equality, select, phi and conversions to and
/// from integers; no bitcast of i1 vectors; no freeze. For Vulkan: no `srem`, no division of
/// 64-bit integers or of integer vectors, and of the integer intrinsics only smin, smax, umin, umax
/// and abs, and ctpop and bitreverse of 32 bits.
void regularize(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// The part of that which must come before memory is lowered, for IR that has been vectorized.
void splitPointerVectors(llvm::Module &module, Diagnostics &diagnostics);

} // namespace clast::transforms
