#pragma once

namespace clang {
class Stmt;
}

namespace clast::frontend {

/// Regroups each long chain of `&&` or of `||` into a balanced tree, which means the same. Clang's
/// code generator tries to fold both operands of each operator, so a chain takes it quadratic time.
///
///   ((a && b) && c) && d   =>   (a && b) && (c && d)
void balanceLogicalChains(clang::Stmt &body);

} // namespace clast::frontend
