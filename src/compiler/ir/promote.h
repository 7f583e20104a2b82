#pragma once

namespace llvm {
class Function;
}

namespace clast::ir {

/// Turns the variables that are only loaded and stored into values. Each costs time for the blocks
/// in which it is live, where LLVM's own pass takes time for the whole function.
void promoteVariables(llvm::Function &function);

} // namespace clast::ir
