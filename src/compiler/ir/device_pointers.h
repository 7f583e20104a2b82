#pragma once

#include <llvm/IR/IRBuilder.h>

/// A device address becomes a pointer by `inttoptr`. Without 64-bit integers the address is a
/// vector of two words, and a primitive does that.
namespace clast::ir {

llvm::Value *emitPointerFromWords(llvm::IRBuilderBase &builder, llvm::Value *low, llvm::Value *high,
                                  llvm::Type *pointerType);

/// The integer or the vector; null unless this is a pointer that was made from either.
llvm::Value *deviceAddressOf(const llvm::Value &pointer);

} // namespace clast::ir
