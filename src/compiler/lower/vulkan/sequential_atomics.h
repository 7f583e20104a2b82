#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Builds sequential consistency from acquire and release, which are all that Vulkan has. No fence
/// of Vulkan's keeps a load behind an earlier store. But of two updates of one location, the later
/// always reads from the earlier, and so synchronizes with it. Loads and stores therefore become
/// updates: those that are `seq_cst`, and every atomic one in a kernel with a `seq_cst` fence.
///
///   store atomic %v, %p seq_cst   =>   atomicrmw xchg %p, %v seq_cst
///   load atomic %p seq_cst        =>   atomicrmw or %p, 0 seq_cst
///
/// A compare-exchange that fails is only a load, so an update goes before it.
///
/// Needs: accesses simplified, and their objects not yet analyzed.
void orderAtomicsSequentially(llvm::Module &module);

} // namespace clast::vulkan
