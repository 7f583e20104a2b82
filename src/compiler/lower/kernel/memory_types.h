#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>

namespace clast::kernel {

/// Whether SPIR-V has the type, and lays it out in memory as LLVM does.
bool isStorable(const llvm::Type *type);

struct Member {
  llvm::Type *type;
  uint64_t offset;
};

/// The members of an aggregate, or the lanes of a vector. None for a scalar, and for a vector whose
/// lanes are not whole bytes.
llvm::SmallVector<Member> membersOf(llvm::Type *type, const llvm::DataLayout &layout);

/// An array of at least one byte.
llvm::Type *bytesType(llvm::LLVMContext &context, uint64_t size);

/// Gives a variable that SPIR-V cannot hold, for its type or for the length of an array in its
/// value, the same bytes in another type. Returns false if they are not known.
bool reshapeVariable(llvm::GlobalVariable &variable);

} // namespace clast::kernel
