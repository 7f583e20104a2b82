#pragma once

#include <llvm/IR/Module.h>

namespace clast::ir {

/// Gives a function's name, attributes, metadata, body and users to a new one with as many
/// parameters. The body still uses the old parameters, and the caller erases the old function.
llvm::Function *moveBody(llvm::Function &function, llvm::FunctionType *type);

} // namespace clast::ir
