#pragma once

#include "compiler/ir/structure.h"
#include "options/forward.h"

namespace llvm {
class Module;
}

namespace clast {
class Diagnostics;
}

/// What each phase of the routes promises. A breach is a fault of Clast and not of the program, so
/// each reports an internal error, with the first instruction that shows it.
namespace clast::compiler {

/// Every call names a function that is no kernel.
void verifyPrepared(const llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Vulkan: no call passes an image or a sampler to a function with a body, and the floating-point
/// operations that Vulkan lacks or computes too loosely are gone.
void verifySimplified(const llvm::Module &module, Diagnostics &diagnostics);

/// Vulkan: no pointer is computed or copied through, and work-item functions and arguments have
/// become reads of variables.
void verifyLoweredForVulkan(const llvm::Module &module, Diagnostics &diagnostics);

/// OpenCL: atomics are calls.
void verifyLoweredForOpenCL(const llvm::Module &module, Diagnostics &diagnostics);

/// Arithmetic has only types of the target, and no operation that it leaves undefined.
void verifyLegalized(const llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Each block comes after those that dominate it.
void verifyBlockOrder(const llvm::Module &module, Diagnostics &diagnostics);

/// Vulkan: that, and every choice between blocks heads a construct or leaves one.
void verifyStructured(const llvm::Module &module, const ir::Structure &structure,
                      Diagnostics &diagnostics);

} // namespace clast::compiler
