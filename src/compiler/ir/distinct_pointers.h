#pragma once

#include <llvm/IR/Argument.h>

namespace clast::ir {

/// Says that no other parameter of its function leads to the same memory. Unlike LLVM's `noalias`,
/// this leaves other work-items free to change that memory at a barrier.
void markDistinct(llvm::Argument &parameter);

/// Whether the value is such a parameter, or one that is `noalias`.
bool isDistinct(const llvm::Value &value);

} // namespace clast::ir
