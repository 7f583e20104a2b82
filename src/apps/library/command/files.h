#pragma once

#include "support/limits.h"
#include "support/os/files.h"

#include <vector>

namespace clast::command {

/// A command reads and writes all of its files through one of these, so that no output replaces a
/// file that it read, or another output.
class Files {
public:
  Result<std::string> read(const std::string &path, size_t maxSize = limits::sourceBytes);
  /// Protects a file that the compiler has read by itself.
  void noteRead(const std::string &path);

  /// Lets a command fail before it does its work. `write` checks this too.
  Result<void> checkNothingIsLost(std::span<const std::string> outputs) const;
  /// Writes every output or none.
  Result<void> write(std::span<const OutputFile> outputs) const;

private:
  std::vector<FileIdentity> inputs;
};

} // namespace clast::command
