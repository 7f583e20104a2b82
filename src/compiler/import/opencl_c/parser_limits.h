#pragma once

#include "support/supervisor.h"

namespace clang {
class CompilerInstance;
class Token;
} // namespace clang

namespace clast::frontend {

using TokenWatcher = std::function<void(const clang::Token &)>;

/// Ends a compile that has too many tokens or nests too deeply. Sets the supervisor's `position`,
/// which the caller must clear while the compiler still exists.
/// The result must be called for each token.
TokenWatcher watchParserLimits(clang::CompilerInstance &compiler, Supervisor &supervisor);

} // namespace clast::frontend
