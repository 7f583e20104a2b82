#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace clast::vulkan {

/// Turns each alloca whose address is passed to a function or becomes an integer, or which has
/// more than `largestKept` bytes, into a global variable of the private address space.
void makeReachableAllocasGlobal(llvm::Module &module, uint64_t largestKept);

/// The functions whose code is the same in every kernel: they take no pointer, and neither they nor
/// their callees depend on a kernel's interface or on the addresses that it gives to objects.
llvm::DenseSet<const llvm::Function *> findShareableFunctions(llvm::Module &module);

} // namespace clast::vulkan
