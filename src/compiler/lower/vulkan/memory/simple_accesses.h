#pragma once

#include "support/diagnostics.h"

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace clast::vulkan {

/// Reduces the ways to touch memory to the few that the lowering knows.
///
/// Leaves: no constant expression, function address, byval parameter or intrinsic that takes a
/// pointer; allocas only in entry blocks; loads and stores only of whole bytes, as integers, floats
/// or vectors of them.
/// A pointer is made only by getelementptr, a cast, phi, select or freeze, and goes into memory or
/// into another value only through ptrtoint.
void simplifyAccesses(llvm::Module &module, Diagnostics &diagnostics);

/// Expands memcpy, memmove and memset into loads and stores.
void expandCopies(llvm::Function &function);

/// Whether a load or store is part of a copy, and so says nothing about the type of the memory.
bool isPartOfCopy(const llvm::Instruction &access);

/// Turns each pointer in memory, in a vector or in an aggregate into an integer.
void replaceContainedPointers(llvm::Function &function);

/// Gives a pointer its object back where it only became an integer to be moved or rounded.
///
///   inttoptr (ptrtoint %p & -16)   =>   %p + ((ptrtoint %p & -16) - ptrtoint %p)
void restorePointers(llvm::Function &function);

} // namespace clast::vulkan
