#pragma once

#include "clast/diagnostic.h"

#include <string>
#include <vector>

namespace clast {

/// Collects what the stages of one compile have to say.
class Diagnostics {
public:
  void report(Diagnostic diagnostic);
  void error(SourceLocation location, std::string message);
  void warning(SourceLocation location, std::string message);
  /// Remarks are for slow lowerings; one that was already made for the same place is dropped.
  void remark(SourceLocation location, std::string message);

  bool hasErrors() const { return errorCount != 0; }
  std::vector<Diagnostic> take();

private:
  void reportOnce(Diagnostic diagnostic);

  std::vector<Diagnostic> all;
  unsigned errorCount = 0;
};

} // namespace clast
