#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace clast::transforms {

/// Clang assigns to one lane by loading, changing and storing the whole vector, which would undo
/// what another work-item stores in the other lanes. `inlineCalls` starts with this.
void storeSingleLanes(llvm::Function &function);

/// Inlines the calls that the target needs inlined and those that pay, and brings every function
/// into SSA form, at every optimization level. A Vulkan driver inlines what is left, so a call pays
/// only if it is tiny or hides a pointer.
///
/// Leaves, for Vulkan: no call that passes an image, a sampler or an event, returns a pointer, or
/// passes one inside another value; no unused internal function.
void inlineCalls(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Runs those of LLVM's passes that do what a driver cannot do for itself: above all, unrolling
/// loops so that private arrays become values. -O3 adds the classic scalar passes.
void optimize(llvm::Module &module, const Options &options);

/// Removes constant expressions, repeated and dead instructions, and branches that are never taken.
/// The rest of the control flow stays as it is.
void cleanUp(llvm::Module &module);

} // namespace clast::transforms
