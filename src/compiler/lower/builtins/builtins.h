#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace clast::builtins {

/// Replaces each call of an OpenCL C built-in with instructions, LLVM intrinsics, primitives and
/// calls of library functions, which it links in with internal linkage.
///
/// Needs: IR before optimization. Leaves: calls of printf, of the image and sampler functions, and
/// of functions that it does not know.
void expandCalls(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Turns OpenCL C's built-ins and LLVM's atomic instructions into calls of `__spirv_*` functions,
/// each of which stands for one instruction of Kernel-flavour SPIR-V.
///
///   max(uint4, uint)   =>   __spirv_ocl_u_max(uint4, uint4)
void writeAsSpirvCalls(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Does the same for intrinsics. Needs: regular types. Leaves: memcpy.
void writeIntrinsicsAsSpirvCalls(llvm::Module &module);

/// The reverse: turns calls of `__spirv_*` functions into instructions and OpenCL C's built-ins.
/// Leaves those that OpenCL C lacks, and those whose arguments do not fit the instruction.
void readSpirvCalls(llvm::Module &module, const Options &options);

/// Turns calls of clspv's `spirv.op`, whose first argument is an opcode, into built-ins and
/// primitives for Vulkan.
///
///   call i32 @spirv.op.234(i32 234, ptr %p, i32 1, i32 0, i32 %x)   =>   atomic_add(%p, %x)
void readNumberedInstructions(llvm::Module &module, const Options &options,
                              Diagnostics &diagnostics);

/// Turns reads of `__spirv_BuiltIn*` into calls of OpenCL C's work-item functions.
void readSpirvVariables(llvm::Module &module, Diagnostics &diagnostics);

/// Turns reads of the variables `__spirv_BuiltIn*` into calls of functions of those names, which
/// take the component of a vector as their argument.
void callSpirvVariables(llvm::Module &module, Diagnostics &diagnostics);

/// Gives a body to a function of the built-in library that is only declared, and says if it did.
bool defineLibraryFunction(llvm::Function &function, const Options &options,
                           Diagnostics &diagnostics);

/// Rewrites floating-point instructions and intrinsics for which the device's own instruction is
/// missing or less exact than OpenCL asks.
///
/// Needs: optimized IR whose memory is not lowered yet. Leaves: no `frem`, and of the
/// floating-point intrinsics only fabs, floor, ceil, trunc, roundeven, sqrt, fma and fmuladd, which
/// like `fdiv` now stand for the device's instruction, and those that `regularize` expands.
void lowerFloatOperations(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::builtins
