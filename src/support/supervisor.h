#pragma once

#include "clast/diagnostic.h"

#include <functional>
#include <vector>

namespace clast {

/// The way out of a compile from inside code that cannot be told to stop, such as Clang's parser.
class Supervisor {
public:
  virtual ~Supervisor() = default;

  /// Whether the process ends with the compile.
  virtual bool ownsProcess() const = 0;

  /// Ends the compile with this error. Returns only if the compile does not own the process.
  virtual void abandon(const SourceLocation &location, const std::string &message) = 0;

  /// Allows the time that this many more bytes of source may take.
  virtual void allowTimeFor(uint64_t /*sourceBytes*/) {}

  /// While it is set, tells where the compile has got to, for when a cap is hit.
  std::function<SourceLocation()> position;
  /// Errors that are already known. If a cap is hit, they are reported in its place.
  std::vector<Diagnostic> knownErrors;
};

} // namespace clast
