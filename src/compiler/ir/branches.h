#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

/// Control flow at a builder's insertion point, which afterwards is just past it.
namespace clast::ir {

using Values = llvm::ArrayRef<llvm::Value *>;
using ValueList = llvm::SmallVector<llvm::Value *, 4>;

/// Runs `body` on the values of the last round, starting with `initial`, for as long as `condition`
/// holds of them. Returns their final values.
ValueList emitLoop(llvm::IRBuilderBase &builder, Values initial,
                   llvm::function_ref<llvm::Value *(Values)> condition,
                   llvm::function_ref<ValueList(Values)> body);

/// Runs `body` for `first`, `first + step` and so on, while that is below `end`.
void emitCountedLoop(llvm::IRBuilderBase &builder, llvm::Value *first, llvm::Value *end,
                     llvm::Value *step, llvm::function_ref<void(llvm::Value *)> body);

void emitIf(llvm::IRBuilderBase &builder, llvm::Value *condition, llvm::function_ref<void()> body);

/// For a select of values that SPIR-V chooses between only with a phi.
void replaceWithBranch(llvm::SelectInst &select);

} // namespace clast::ir
