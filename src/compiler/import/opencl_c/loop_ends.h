#pragma once

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace clast::frontend {

/// Gives each loop with a `continue` a step, for which Clang makes a block behind the body. The
/// last block of every loop then leads back to its first, so the IR shows where the body ends.
///
///   while (c) { if (d) continue; break; }   =>   for (; c; 0) { if (d) continue; break; }
void markLoopEnds(clang::Stmt &body, const clang::ASTContext &context);

} // namespace clast::frontend
