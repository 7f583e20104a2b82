#pragma once

#include "clast/export.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clast {

enum class Severity { Note, Remark, Warning, Error };

/// A place in an input. Lines and columns count from 1; 0 means unknown.
struct SourceLocation {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  SourceLocation location;
  std::string message;
  /// The text of the line concerned, when it is known.
  std::string sourceLine;
};

/// Renders diagnostics as `file:line:column: error: message`, each with its source line and caret.
CLAST_API std::string formatDiagnostics(const std::vector<Diagnostic> &diagnostics,
                                        bool colour = false);

} // namespace clast
