#include "campaign.h"

#include "csmith/corpus.h"
#include "harness/checker.h"
#include "harness/process.h"
#include "harness/reducer.h"
#include "support/text.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>

namespace clast::random {
namespace {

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

TestCase interpreted(const Program &program) {
  return testCaseOf(program, std::get<Expectation>(interpret(program)));
}

class Campaign {
public:
  /// Without a corpus, the kernels are those of our own generator.
  Campaign(Settings settings, Description device, std::vector<Mode> modes,
           std::optional<csmith::Corpus> corpus)
      : settings(std::move(settings)), device(std::move(device)), modes(std::move(modes)),
        corpus(std::move(corpus)) {}

  Result<void> run(const std::vector<uint64_t> &seeds) const {
    // It opens its device on first use, so each job gets its own.
    std::unique_ptr<Checker> checker = newChecker();
    Result<std::vector<uint8_t>> outcomes = inParallel(
        settings.jobs, seeds.size(), [&](uint64_t index) { return check(*checker, seeds[index]); },
        [&] { checker->close(); });
    if (!outcomes)
      return outcomes.error();
    auto count = [&](Outcome outcome) { return std::ranges::count(*outcomes, outcome); };
    std::string summary = std::to_string(count(Agreed)) + " of " + std::to_string(seeds.size()) +
                          " kernels agree with the reference on " + device.name;
    if (count(Refused) != 0)
      summary += "; " + std::to_string(count(Refused)) + " refused, since the device cut a loop";
    if (count(Failed) != 0 || count(Agreed) == 0)
      return Error{"only " + summary};
    std::puts(summary.c_str());
    return {};
  }

  Result<void> show(uint64_t seed) const {
    Result<TestCase> test = settings.command == "reduce" ? shrink(seed) : testOf(seed);
    if (!test)
      return test.error();
    std::fputs(newChecker()->report(*test, modeOf(seed)).c_str(), stdout);
    return {};
  }

private:
  enum Outcome : uint8_t { Failed, Agreed, Refused };

  Result<TestCase> shrink(uint64_t seed) const {
    const Mode &mode = modeOf(seed);
    Program program = programOf(seed);
    std::vector<std::unique_ptr<Checker>> checkers(settings.jobs);
    std::ranges::generate(checkers, [&] { return newChecker(); });
    auto start = std::chrono::steady_clock::now();
    std::optional<Failure> first = checkers[0]->check(interpreted(program), mode);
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
      std::optional<Failure> failure = checkers[job]->check(testCaseOf(smaller, expected), mode);
      return failure && failure->kind == first->kind;
    };
    TestCase smallest = interpreted(reduce(program, checkers.size(), failsAlike));
    if (std::optional<Failure> last = checkers[0]->check(smallest, mode))
      std::fprintf(stderr, "%s\n", last->details.c_str());
    return smallest;
  }

  std::unique_ptr<Checker> newChecker() const {
    return std::make_unique<Checker>(settings.device, settings.compiler,
                                     (device.isClast ? "--validate " : "") + settings.options,
                                     settings.timeout);
  }

  const Mode &modeOf(uint64_t seed) const { return modes[seed % modes.size()]; }

  Program programOf(uint64_t seed) const {
    Dialect dialect = device.dialect;
    dialect.doubles &= modeOf(seed).has64BitTypes;
    dialect.keptPointers &= modeOf(seed).hasWidePointers();
    dialect.pointersBeyondArguments &= modeOf(seed).has64BitTypes;
    return generate(seed, dialect, settings.size);
  }

  Result<TestCase> testOf(uint64_t seed) const {
    return corpus ? corpus->testCaseOf(seed) : interpreted(programOf(seed));
  }

  Outcome check(Checker &checker, uint64_t seed) const {
    Result<TestCase> test = testOf(seed);
    std::optional<Failure> failure =
        test ? checker.check(*test, modeOf(seed)) : Failure{test.error().message};
    if (!failure)
      return Agreed;
    std::printf("--seed=%s --modes=%s: %s\n", std::to_string(seed).c_str(),
                std::string(modeOf(seed).name).c_str(), failure->kind.c_str());
    if (settings.count == 1 && !failure->details.empty())
      std::puts(failure->details.c_str());
    return failure->isRefusal ? Refused : Failed;
  }

  Settings settings;
  Description device;
  std::vector<Mode> modes;
  std::optional<csmith::Corpus> corpus;
};

Result<void> runOnDevice(const Settings &settings, const std::vector<uint64_t> &seeds,
                         std::optional<csmith::Corpus> corpus) {
  Result<Description> device = IsolatedDevice(settings.device).describe();
  if (!device)
    return device.error();
  Result<std::vector<Mode>> modes = chooseModes(settings.modeNames, *device);
  if (!modes)
    return modes.error();
  Campaign campaign(settings, *device, *modes, std::move(corpus));
  return settings.command == "run" ? campaign.run(seeds) : campaign.show(seeds.front());
}

} // namespace

Result<void> runCampaign(const Settings &settings) {
  uint64_t count = settings.command == "run" || settings.command == "prepare" ? settings.count : 1;
  if (settings.csmithFolder.empty()) {
    if (settings.command == "prepare")
      return Error{"prepare needs --csmith=FOLDER"};
    std::vector<uint64_t> seeds(count);
    std::iota(seeds.begin(), seeds.end(), settings.seed);
    return runOnDevice(settings, seeds, std::nullopt);
  }
  if (settings.command == "reduce")
    return Error{"reduce cannot shrink Csmith's programs"};
  Result<csmith::Corpus> corpus =
      csmith::Corpus::open(settings.csmithFolder, settings.csmithHeaders);
  if (!corpus)
    return corpus.error();
  Result<std::vector<uint64_t>> seeds = corpus->usableSeeds(settings.seed, count, settings.jobs);
  if (!seeds)
    return seeds.error();
  if (settings.command != "prepare")
    return runOnDevice(settings, *seeds, *corpus);
  std::printf("%zu usable programs, with seeds up to %s\n", seeds->size(),
              std::to_string(seeds->back()).c_str());
  return {};
}

} // namespace clast::random
