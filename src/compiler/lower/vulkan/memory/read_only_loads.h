#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Marks the loads from buffers that nothing changes while their kernel runs. The optimizer may
/// then move them past barriers, and a device may serve them from a cache that is not coherent.
///
///   kernel @k(ptr noalias %in) { load %in }   =>   load %in, !invariant.load
///
/// Needs: calls inlined. A buffer that is passed to a function counts as written.
void markReadOnlyLoads(llvm::Module &module);

} // namespace clast::vulkan
