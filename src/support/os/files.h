#pragma once

#include "clast/result.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Reading and writing files, and what else the commands ask of the operating system.
namespace clast {

/// The path `-` is standard input.
Result<std::string> readFile(const std::string &path, size_t maxSize = size_t{1} << 32);

struct OutputFile {
  /// `-` is standard output.
  std::string path;
  std::string_view contents;
};

/// Replaces the files only once all are written in full, so that neither an error nor a kill
/// leaves a partial one. A device or a pipe is written directly.
Result<void> writeFiles(std::span<const OutputFile> files);

enum class Stream { Input, Output, Error };

/// The same for all paths that lead to one file, through links of either kind.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;
  /// For a file that does not exist yet: its name in the folder that the numbers stand for.
  std::string name;

  bool operator==(const FileIdentity &) const = default;
};

/// Nothing for what holds no data to lose, such as a pipe or a terminal. `-` is the stream `dash`.
std::optional<FileIdentity> identityOf(const std::string &path, Stream dash);

bool isTerminal(Stream stream);

} // namespace clast
