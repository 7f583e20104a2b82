#pragma once

#include "clast/result.h"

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

/// Whether both paths lead to one regular file, or would if it existed.
bool isSameFile(const std::string &first, const std::string &second);

enum class Stream { Input, Output, Error };

bool isTerminal(Stream stream);

} // namespace clast
