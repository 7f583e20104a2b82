#pragma once

#include "harness/test_case.h"

#include <clast/result.h>

#include <filesystem>

namespace clast::random::csmith {

/// A folder of Csmith's programs, with the checksums that they give on the host. SEED.c is a
/// program, under a line with its checksum; SEED.unusable says why a seed is left out. What is in
/// the folder needs neither Csmith nor a C compiler again.
class Corpus {
public:
  /// A new folder takes safe_math.h from `headers`.
  static Result<Corpus> open(const std::filesystem::path &folder,
                             const std::filesystem::path &headers);

  /// The first `count` usable seeds from `first` on. Makes those that are missing, with the
  /// commands `csmith` and `cc`.
  Result<std::vector<uint64_t>> usableSeeds(uint64_t first, uint64_t count, uint64_t jobs) const;
  Result<TestCase> testCaseOf(uint64_t seed) const;

private:
  Corpus(std::filesystem::path folder, std::string safeMath)
      : folder(std::move(folder)), safeMath(std::move(safeMath)) {}

  std::filesystem::path pathOf(uint64_t seed, const char *extension) const;
  Result<void> make(uint64_t seed) const;

  std::filesystem::path folder;
  std::string safeMath;
};

} // namespace clast::random::csmith
