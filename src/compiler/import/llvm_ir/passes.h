#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

#include <llvm/IR/Module.h>

/// The larger steps of `adopt`.
namespace clast::normalize {

/// Sets Clang's triple and data layout. Where the module's own layout differs, addresses keep the
/// offsets that it gave them, and a variable or a whole access of such a type is an error.
void adoptDataLayout(llvm::Module &module, Diagnostics &diagnostics);

/// Gives values the types that `recoverHandleTypes` finds, and renames built-ins to match.
void retypeHandles(llvm::Module &module, Diagnostics &diagnostics);

/// Gives `__spirv_*` calls one form. `__spirv_Load` and `__spirv_Store` become instructions, a
/// variable that is decorated as a built-in gets its name, and half and bfloat16, which SYCL wraps
/// in a struct and passes through memory, go by value:
///
///   call void @__spirv_VectorExtractDynamic(ptr sret({half}) %r, %matrix, %i)
///     =>   store half (call half @__spirv_VectorExtractDynamic(%matrix, %i)), ptr %r
void respellSpirvNames(llvm::Module &module);

/// Arithmetic on bfloat is done in float. Unless SPV_KHR_bfloat16 may be used, the type is then
/// i16.
///
///   fadd bfloat %a, %b   =>   round(fadd float (%a << 16), (%b << 16))
void lowerBFloats(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Does in integers the conversions from and to floats of 8 bits and fewer, which are calls with
/// the Khronos translator's names. Leaves those of matrices, and those that round at random.
///
///   call i8 @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(half %h)   =>   shifts, sums and a
///   minimum
void expandSmallConversions(llvm::Module &module);

/// Expands the intrinsics that only other producers than Clast's front end make, and that no later
/// pass needs to know: masked accesses, shuffles, fixed point, constrained floats and `llvm.spv.*`.
void expandRareIntrinsics(llvm::Module &module);

/// Drops convergence tokens, puts allocas in address space 0, and writes `ptrtoaddr` as `ptrtoint`.
/// A large aggregate that is only cleared or copied gets a `memset` or a `memmove`, which is a loop
/// and not one access per member.
void respellInstructions(llvm::Function &function);

/// Gives a body to `memcmp`, `bcmp` and `strlen`, which Rust and LLVM's optimizer expect of every
/// target. A definition in another input takes its place.
void defineByteFunctions(llvm::Module &module);

} // namespace clast::normalize
