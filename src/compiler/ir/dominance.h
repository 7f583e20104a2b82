#pragma once

namespace llvm {
class Function;
}

namespace clast::ir {

/// After new edges have let a use be reached past its definition, gives it the value that the
/// definition had last. This also promotes the function's variables.
void restoreDominance(llvm::Function &function);

} // namespace clast::ir
