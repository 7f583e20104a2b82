#pragma once

#include "support/supervisor.h"

namespace clang {
class CompilerInstance;
}

namespace clast::frontend {

/// Ends a compile that has too many tokens or nests too deeply. Sets the supervisor's `position`,
/// which the caller must clear while the compiler still exists.
void watchParserLimits(clang::CompilerInstance &compiler, Supervisor &supervisor);

} // namespace clast::frontend
