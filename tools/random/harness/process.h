#pragma once

#include <clast/result.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace clast::random {

struct ProcessOutput {
  bool succeeded = false;
  std::string output;
  std::string errors;
};

/// Runs a command, which is looked up in PATH, to its end. An error means that it did not start.
Result<ProcessOutput> runProcess(std::vector<std::string> words, const std::string &input = "",
                                 const std::filesystem::path &folder = ".");

/// Calls `work` with each index below `count`, spread over `jobs` child processes, which call
/// `finish` at their end. Gives the results by index: 0 where a child died.
Result<std::vector<uint8_t>> inParallel(
    uint64_t jobs, uint64_t count, const std::function<uint8_t(uint64_t index)> &work,
    const std::function<void()> &finish = [] {});

} // namespace clast::random
