#pragma once

#include "support/supervisor.h"

namespace clang {
class Preprocessor;
}

namespace clast::frontend {

/// Treats each included file as a source is treated: it has a limit on its size, it earns time, and
/// UTF-16 is decoded.
void watchIncludedFiles(clang::Preprocessor &preprocessor, Supervisor &supervisor);

} // namespace clast::frontend
