#pragma once

#include <llvm/IR/Instruction.h>

namespace clast::ir {

/// Whether this is a fence, or an atomic access that orders other accesses too.
bool isOrderedAtomic(const llvm::Instruction &instruction);

/// Whether a work-item could wait for another with this: an atomic whose result is used, or a
/// `volatile` access to shared memory. Programs build locks and flags of these without any fence,
/// and count on the accesses around them to stay where they are.
bool mayWait(const llvm::Instruction &instruction);

} // namespace clast::ir
