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

/// SYCL wraps half and bfloat16 in a struct, which it passes and returns through memory.
///
///   call void @__spirv_VectorExtractDynamic(ptr sret({half}) %r, %matrix, %i)
///     =>   store half (call half @__spirv_VectorExtractDynamic(%matrix, %i)), ptr %r
///
/// Likewise for the `byval` component of `__spirv_VectorInsertDynamic`.
void passComponentsByValue(llvm::Module &module);

/// Expands the intrinsics that only other producers than Clast's front end make, and that no later
/// pass needs to know: masked accesses, shuffles, fixed point, constrained floats and `llvm.spv.*`.
void expandRareIntrinsics(llvm::Module &module);

/// Drops convergence tokens, and writes `ptrtoaddr` as `ptrtoint`. A large aggregate that is only
/// cleared or copied gets a `memset` or a `memmove`, which is a loop and not one access per member.
void respellInstructions(llvm::Function &function);

/// Gives a body to `memcmp`, `bcmp` and `strlen`, which Rust and LLVM's optimizer expect of every
/// target. A definition in another input takes its place.
void defineByteFunctions(llvm::Module &module);

} // namespace clast::normalize
