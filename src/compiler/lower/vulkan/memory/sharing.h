#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class AllocaInst;
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace clast::vulkan {

/// A private global variable with this lives in the host's buffer for those, whatever its size.
constexpr llvm::StringLiteral privateBufferAttribute = "clast.private-buffer";

/// Replaces it by a global variable of the private address space.
llvm::GlobalVariable &makeGlobal(llvm::AllocaInst &variable);

/// Turns each alloca whose address is passed to a function or becomes an integer, or which has
/// more than `largestKept` bytes, into a global variable of the private address space.
void makeReachableAllocasGlobal(llvm::Module &module, uint64_t largestKept);

/// The functions whose code is the same in every kernel: they take no pointer, and neither they nor
/// their callees depend on a kernel's interface or on the addresses that it gives to objects.
llvm::DenseSet<const llvm::Function *> findShareableFunctions(llvm::Module &module);

} // namespace clast::vulkan
