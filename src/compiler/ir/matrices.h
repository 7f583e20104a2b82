#pragma once

#include <llvm/IR/InstrTypes.h>

/// A cooperative matrix is a value of the type `target("spirv.CooperativeMatrixKHR", component,
/// scope, rows, columns, use)`, and its instructions are calls of `__spirv_*` functions.
namespace clast::ir {

/// Null for any other type.
llvm::TargetExtType *asMatrix(llvm::Type *type);

/// Whether a function takes or returns a matrix.
bool passesMatrices(const llvm::Function &function);
/// Whether any function that is called does.
bool usesMatrices(const llvm::Module &module);

/// The part of a function's name that stands for a matrix type.
std::string matrixName(llvm::TargetExtType *matrix);

/// The matrix of which a call of `__spirv_AccessChain` addresses a component, as the function's
/// name or the variable says. Null if neither does.
llvm::TargetExtType *matrixAddressedBy(const llvm::CallBase &chain);

/// The type in which a call that loads or stores a matrix counts its stride.
llvm::Type *strideUnitOf(const llvm::CallBase &access);

} // namespace clast::ir
