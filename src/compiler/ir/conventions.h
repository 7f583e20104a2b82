#pragma once

#include "clast/diagnostic.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>

/// The IR that all stages share is Clang's for the spir and spir64 triples: kernels have the
/// `spir_kernel` calling convention and `kernel_arg_*` metadata, built-ins are calls to their
/// mangled OpenCL C names, and images, samplers and events have `target("spirv.*")` types.
namespace clast::ir {

enum AddressSpace : unsigned { Private = 0, Global = 1, Constant = 2, Local = 3, Generic = 4 };

/// On a kernel's `local` parameter: the bytes of the type that the source says it points to.
constexpr llvm::StringLiteral pointeeSizeAttribute = "clast.pointee-size";

/// On a program-scope variable that the host reads or writes: the name that it knows it by.
constexpr llvm::StringLiteral hostNameAttribute = "clast.host-name";

/// Named metadata of a module that has code from a language without address spaces, whose pointers
/// in space 0 may lead to any memory.
constexpr llvm::StringLiteral flatPointersMetadata = "clast.flat-pointers";

inline bool isKernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

/// Also for a vector of them.
inline bool isBool(const llvm::Value *value) { return value->getType()->isIntOrIntVectorTy(1); }

/// A binary operator on floats, or a multiply-add.
bool isFloatArithmetic(const llvm::Instruction &instruction);

/// The source position, or failing that the file alone. A compile that fails without line
/// information is repeated with it, so a pass may count on a position for its errors.
SourceLocation locationOf(const llvm::Instruction &instruction);
SourceLocation locationOf(const llvm::Function &function);

/// A type as LLVM writes it, for messages.
std::string toString(const llvm::Type &type);

} // namespace clast::ir
