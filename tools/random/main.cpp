#include "harness/checker.h"
#include "harness/reducer.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::random {
namespace {

constexpr const char *usage = R"(usage: clast-random [run|print|reduce] [OPTION...]

Tests an OpenCL driver with random kernels, against an interpreter.

  run              Run kernels and list those that fail (the default)
  print            Show one kernel with its arguments and expected results
  reduce           Shrink one failing kernel, and show it

  --seed=N         The first seed (1)
  --count=N        How many seeds to run (100)
  --jobs=N         How many processes share the work (1)
  --size=N         About how many statements a kernel has (16)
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

struct Settings {
  std::string command = "run";
  uint64_t seed = 1;
  uint64_t count = 100;
  uint64_t jobs = 1;
  uint64_t size = 16;
  uint64_t seconds = 600;
  std::string modeNames;
  std::string device = "Clast";
  std::string options;
  std::string compiler = ownPath().replace_filename("clast");
};

Result<void> applyOption(Settings &settings, std::string_view word) {
  const std::pair<std::string_view, uint64_t *> numbers[] = {{"--seed=", &settings.seed},
                                                             {"--count=", &settings.count},
                                                             {"--jobs=", &settings.jobs},
                                                             {"--size=", &settings.size},
                                                             {"--seconds=", &settings.seconds}};
  const std::pair<std::string_view, std::string *> texts[] = {{"--modes=", &settings.modeNames},
                                                              {"--device=", &settings.device},
                                                              {"--options=", &settings.options},
                                                              {"--compiler=", &settings.compiler}};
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
  if (word != "run" && word != "print" && word != "reduce")
    return Error{"unknown argument " + inQuotes(word) + "; see --help"};
  settings.command = word;
  return {};
}

Result<std::vector<Mode>> chooseModes(const std::string &names, const Description &device) {
  if (names.empty())
    return std::vector<Mode>(modes, device.isClast ? std::end(modes) : modes + 1);
  std::vector<Mode> chosen;
  for (std::string_view name : split(names, ",")) {
    const Mode *mode = std::ranges::find(modes, name, &Mode::name);
    if (mode == std::end(modes))
      return Error{"unknown mode " + inQuotes(name) + "; see --help"};
    chosen.push_back(*mode);
  }
  return chosen;
}

class Campaign {
public:
  Campaign(Settings settings, Description device, std::vector<Mode> modes)
      : settings(std::move(settings)), device(std::move(device)), modes(std::move(modes)) {}

  Result<void> run() const {
    struct Progress {
      std::atomic<uint64_t> taken, agreed;
    };
    void *page =
        mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
      return Error{"out of memory"};
    Progress &progress = *new (page) Progress();
    for (uint64_t job = 0; job < settings.jobs; ++job)
      if (fork() == 0) {
        Checker checker = newChecker();
        for (uint64_t index; (index = progress.taken++) < settings.count;)
          progress.agreed += agrees(checker, settings.seed + index);
        checker.close();
        _exit(0);
      }
    while (wait(nullptr) > 0) {
    }
    std::string summary = std::to_string(progress.agreed) + " of " +
                          std::to_string(settings.count) + " kernels agree with the reference on " +
                          device.name;
    if (progress.agreed != settings.count)
      return Error{"only " + summary};
    std::puts(summary.c_str());
    return {};
  }

  Result<void> show(bool reduced) const {
    Program program = programOf(settings.seed);
    if (reduced)
      program = CLAST_TRY(shrink(program));
    std::string report =
        newChecker().report(program, expectationOf(program), modeOf(settings.seed));
    std::fputs(report.c_str(), stdout);
    return {};
  }

private:
  Result<Program> shrink(const Program &program) const {
    const Mode &mode = modeOf(settings.seed);
    std::vector<std::unique_ptr<Checker>> checkers(settings.jobs);
    for (std::unique_ptr<Checker> &checker : checkers)
      checker = std::make_unique<Checker>(settings.device, settings.compiler, extraOptions());
    auto start = std::chrono::steady_clock::now();
    std::optional<Failure> first = checkers[0]->check(program, expectationOf(program), mode);
    if (!first)
      return Error{"this kernel does not fail"};
    // A smaller kernel takes no longer, unless the fault has made a loop of it endless.
    auto taken = std::chrono::ceil<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    for (std::unique_ptr<Checker> &checker : checkers)
      checker->waitAtMost(4 + 2 * taken.count());
    auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(settings.seconds);
    auto failsAlike = [&](size_t job, const Program &smaller, const Expectation &expected) {
      if (std::chrono::steady_clock::now() > deadline)
        return false;
      std::optional<Failure> failure = checkers[job]->check(smaller, expected, mode);
      return failure && failure->kind == first->kind;
    };
    Program smallest = reduce(program, checkers.size(), failsAlike);
    if (std::optional<Failure> last = checkers[0]->check(smallest, expectationOf(smallest), mode))
      std::fprintf(stderr, "%s\n", last->details.c_str());
    return smallest;
  }

  std::string extraOptions() const {
    return (device.isClast ? "--validate " : "") + settings.options;
  }

  Checker newChecker() const { return {settings.device, settings.compiler, extraOptions()}; }

  const Mode &modeOf(uint64_t seed) const { return modes[seed % modes.size()]; }

  Program programOf(uint64_t seed) const {
    Dialect dialect = device.dialect;
    dialect.doubles &= modeOf(seed).hasDoubles;
    return generate(seed, dialect, settings.size);
  }

  static Expectation expectationOf(const Program &program) {
    return std::get<Expectation>(interpret(program));
  }

  bool agrees(Checker &checker, uint64_t seed) const {
    Program program = programOf(seed);
    std::optional<Failure> failure = checker.check(program, expectationOf(program), modeOf(seed));
    if (failure)
      std::printf("--seed=%s --modes=%s: %s\n", std::to_string(seed).c_str(),
                  std::string(modeOf(seed).name).c_str(), failure->kind.c_str());
    std::fflush(stdout);
    return !failure;
  }

  Settings settings;
  Description device;
  std::vector<Mode> modes;
};

Result<void> runCommand(std::span<char *> words) {
  Settings settings;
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
  Description device = CLAST_TRY(IsolatedDevice(settings.device).describe());
  Campaign campaign(settings, device, CLAST_TRY(chooseModes(settings.modeNames, device)));
  return settings.command == "run" ? campaign.run() : campaign.show(settings.command == "reduce");
}

} // namespace
} // namespace clast::random

int main(int argc, char **argv) {
  clast::Result<void> result = clast::random::runCommand({argv + 1, argv + argc});
  if (!result)
    std::fprintf(stderr, "clast-random: %s\n", result.error().message.c_str());
  return result ? 0 : 1;
}
