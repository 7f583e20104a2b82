#pragma once

namespace llvm {
class Module;
}

namespace clast::transforms {

/// SPIR-V cannot call an entry point, so a kernel that is also called becomes a plain function
/// behind a new kernel with its name, metadata and attributes.
void wrapCalledKernels(llvm::Module &module);

} // namespace clast::transforms
