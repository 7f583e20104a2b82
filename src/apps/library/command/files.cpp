#include "apps/library/command/files.h"

#include "support/text.h"
#include "support/try.h"

#include <algorithm>

namespace clast::command {

Result<std::string> Files::read(const std::string &path, size_t maxSize) {
  noteRead(path);
  return readFile(path, maxSize);
}

void Files::noteRead(const std::string &path) {
  if (std::optional<FileIdentity> file = identityOf(path, Stream::Input))
    inputs.push_back(std::move(*file));
}

Result<void> Files::checkNothingIsLost(std::span<const std::string> outputs) const {
  std::vector<FileIdentity> written;
  bool usesStandardOutput = false;
  for (const std::string &path : outputs) {
    std::optional<FileIdentity> file = identityOf(path, Stream::Output);
    // Outputs follow each other there.
    if (!file || (path == "-" && std::exchange(usesStandardOutput, true)))
      continue;
    if (std::ranges::count(inputs, *file) != 0)
      return Error{"the output " + inQuotes(path) + " would replace an input"};
    if (std::ranges::count(written, *file) != 0)
      return Error{"two outputs go to " + inQuotes(path)};
    written.push_back(std::move(*file));
  }
  return {};
}

Result<void> Files::write(std::span<const OutputFile> outputs) const {
  std::vector<std::string> paths(outputs.size());
  std::ranges::transform(outputs, paths.begin(), &OutputFile::path);
  CLAST_TRY(checkNothingIsLost(paths));
  return writeFiles(outputs);
}

} // namespace clast::command
