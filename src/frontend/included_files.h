#pragma once

namespace clang {
class Preprocessor;
}

namespace clast::frontend {

/// Treats each included file as a source is treated: it has a limit on its size, and UTF-16 is
/// decoded.
void watchIncludedFiles(clang::Preprocessor &preprocessor);

} // namespace clast::frontend
