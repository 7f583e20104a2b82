#pragma once

#include <clast/result.h>

#include <cstdint>

namespace clast::random {

/// The command line; see the usage in main.cpp.
struct Settings {
  std::string command = "run";
  std::string csmithFolder;
  std::string csmithHeaders = "/usr/include/csmith";
  uint64_t seed = 1;
  uint64_t count = 100;
  uint64_t jobs = 1;
  uint64_t timeout = 120;
  uint64_t size = 16;
  uint64_t seconds = 600;
  std::string modeNames;
  std::string device = "Clast";
  std::string options;
  std::string compiler;
};

/// Carries out the command, and prints what it finds. A kernel that fails makes it an error.
Result<void> runCampaign(const Settings &settings);

} // namespace clast::random
