#pragma once

#include <llvm/IR/Instructions.h>

namespace clast::kernel {

/// What an instruction itself requires its operand to point to, or null.
llvm::Type *pointeeRequiredBy(const llvm::Use &pointer);

/// The value that must have the same type as an operand: a phi, a select, a parameter, or a
/// function for its result. Null if there is none.
const llvm::Value *receiverOf(const llvm::Use &pointer);

/// Also a call of a function that has another type.
bool isIndirectCall(const llvm::Value &value);

/// Whether an operand is a function itself, and not its address.
bool namesFunction(const llvm::Use &operand);

/// For the address of a matrix's component, its type; otherwise null.
llvm::Type *componentAddressedBy(const llvm::Value &pointer);

/// Whether a value is its first operand in another address space.
bool changesAddressSpace(const llvm::Value &value);

/// The function that a value calls, unless that stands for an instruction.
const llvm::Function *realCallee(const llvm::Value &value);

} // namespace clast::kernel
