#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace clast::frontend {

/// Gives each loop with a `continue` a step, for which Clang makes a block behind the body. The
/// last block of every loop then leads back to its first, so the IR shows where the body ends.
///
///   while (c) { if (d) continue; f(); break; }   =>   for (; c; 0) { if (d) continue; f(); break;
///   }
///
/// It must come before the code generator.
std::unique_ptr<clang::ASTConsumer> makeLoopEndMarker();

} // namespace clast::frontend
