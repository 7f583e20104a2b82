#pragma once

#include "compiler/ir/annotations.h"
#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

/// The passes that only Kernel-flavour SPIR-V needs, in the order in which they run.
namespace clast::kernel {

/// Turns `llvm.global.annotations` into decorations.
void decorateAnnotatedGlobals(llvm::Module &module);

/// Turns the `VC*` attributes of Intel's vector compiler into decorations and execution modes, if
/// their extension is allowed.
void decorateVectorCompute(llvm::Module &module, const Options &options);

/// Leaves: no alias and no `llvm.*` variable; of the linkages only internal, external and, if its
/// extension is allowed, linkonce_odr.
void settleLinkage(llvm::Module &module, const Options &options);

/// Turns `llvm.var.annotation` and `llvm.ptr.annotation` into decorations.
void decorateAnnotatedPointers(llvm::Module &module);

/// In a function with an array of variable size, `llvm.stacksave` and `llvm.stackrestore` become
/// SPIR-V's instructions. Elsewhere they do nothing.
void keepStackOfVariableArrays(llvm::Module &module);

/// Calls a helper `spirv.llvm_*` for memset and for those intrinsics that other readers of SPIR-V
/// also turn back. Expands memmove.
void outlineIntrinsics(llvm::Module &module);

/// Leaves: no constant expression, and no address within a constant, as an instruction's operand.
void expandConstantExpressions(llvm::Module &module);

/// Rewrites accesses, variables and address arithmetic of types that SPIR-V cannot lay out in
/// memory as LLVM does: i1, odd integers and vectors, empty arrays, and what contains them.
///
///   load i24, ptr %p   =>   load i16, ptr %p; load i8, ptr %p + 2
///
/// Leaves: allocas of a fixed size have one object each, and are all in the entry block.
void legalizeMemory(llvm::Module &module, Diagnostics &diagnostics);

/// Finds the loops that have controls, and puts each block after those that dominate it.
///
/// Leaves: no unreachable block; no select of an image, a sampler or an event.
ir::LoopControls orderControlFlow(llvm::Module &module);

/// Finds what each pointer points to, from kernel metadata, mangled names and uses, and carries
/// that through phis, casts and calls. Changes nothing.
ir::PointerTypes recoverPointerTypes(const llvm::Module &module);

/// Inserts a bitcast wherever a use needs a pointer of another type, and records its type.
void castPointers(llvm::Module &module, ir::PointerTypes &types);

} // namespace clast::kernel
