#pragma once

#include <llvm/IR/IRBuilder.h>

namespace clast::ir {

/// Makes a kernel return before it does anything, if the condition that is emitted holds.
void returnEarlyIf(llvm::Function &kernel,
                   llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &)> emitCondition);

} // namespace clast::ir
