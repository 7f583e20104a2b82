#include "campaign.h"
#include "harness/modes.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sys/auxv.h>

namespace clast::random {
namespace {

constexpr const char *usage = R"(usage: clast-random [run|print|reduce|prepare] [OPTION...]

Tests an OpenCL driver with random kernels against an interpreter, or with Csmith's programs
against the host's C compiler.

  run              Run kernels and list those that fail (the default)
  print            Show one kernel with its arguments and expected results
  reduce           Shrink one failing kernel, and show it (not for Csmith's)
  prepare          Only make Csmith's programs and their references; needs no device

  --csmith=FOLDER  Take Csmith's programs, which are kept in this folder once they are made
  --headers=FOLDER Where Csmith's headers are (/usr/include/csmith)
  --seed=N         The first seed (1)
  --count=N        How many kernels to run (100)
  --jobs=N         How many processes share the work (1)
  --timeout=N      After how many seconds a kernel's build and run count as a hang (120)
  --size=N         About how many statements a kernel has (16; not for Csmith's)
  --seconds=N      How long to reduce (600)
  --modes=A,B      The modes that the seeds take in turn (for Clast, all)
  --device=TEXT    Part of the platform's or device's name (Clast)
  --options=TEXT   More options for every build
  --compiler=PATH  The clast command, for the spirv modes (the one beside this program)

Modes:)";

std::filesystem::path ownPath() {
  std::error_code ignored;
  return std::filesystem::canonical(reinterpret_cast<const char *>(getauxval(AT_EXECFN)), ignored);
}

Result<void> applyOption(Settings &settings, std::string_view word) {
  const std::pair<std::string_view, uint64_t *> numbers[] = {
      {"--seed=", &settings.seed}, {"--count=", &settings.count},
      {"--jobs=", &settings.jobs}, {"--timeout=", &settings.timeout},
      {"--size=", &settings.size}, {"--seconds=", &settings.seconds}};
  const std::pair<std::string_view, std::string *> texts[] = {
      {"--modes=", &settings.modeNames},       {"--csmith=", &settings.csmithFolder},
      {"--headers=", &settings.csmithHeaders}, {"--device=", &settings.device},
      {"--options=", &settings.options},       {"--compiler=", &settings.compiler}};
  for (auto [prefix, field] : numbers)
    if (word.starts_with(prefix)) {
      *field = parseNumber<uint32_t>(word.substr(prefix.size())).value_or(0);
      return *field ? Result<void>() : Error{inQuotes(word) + " needs a positive number"};
    }
  for (auto [prefix, field] : texts)
    if (word.starts_with(prefix)) {
      *field = word.substr(prefix.size());
      return {};
    }
  if (word != "run" && word != "print" && word != "reduce" && word != "prepare")
    return Error{"unknown argument " + inQuotes(word) + "; see --help"};
  settings.command = word;
  return {};
}

Result<void> runCommand(std::span<char *> words) {
  Settings settings = {.compiler = ownPath().replace_filename("clast")};
  for (std::string_view word : words) {
    if (word == "--help") {
      std::fputs(usage, stdout);
      for (const Mode &mode : modes)
        std::printf(" %s", std::string(mode.name).c_str());
      std::puts("");
      return {};
    }
    CLAST_TRY(applyOption(settings, word));
  }
  // No kernel is built twice, so the drivers' caches would only fill the disk.
  for (const char *cache : {"CLAST_CACHE", "POCL_KERNEL_CACHE"})
    setenv(cache, "0", false);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
  return runCampaign(settings);
}

} // namespace
} // namespace clast::random

int main(int argc, char **argv) {
  clast::Result<void> result = clast::random::runCommand({argv + 1, argv + argc});
  if (!result)
    std::fprintf(stderr, "clast-random: %s\n", result.error().message.c_str());
  return result ? 0 : 1;
}
