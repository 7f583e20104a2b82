#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Erases the barriers after which a kernel does nothing. They would make its buffers coherent,
/// which keeps them out of a GPU's fastest cache.
///
///   barrier(CLK_GLOBAL_MEM_FENCE); return;   =>   return;
void eraseFinalBarriers(llvm::Module &module);

} // namespace clast::vulkan
