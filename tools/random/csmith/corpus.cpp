#include "csmith/corpus.h"

#include "csmith/kernel.h"
#include "harness/process.h"
#include "support/os/files.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace clast::random::csmith {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checksumPrefix = "// checksum ";

Result<void> write(const fs::path &path, std::string_view contents) {
  const OutputFile files[] = {{path, contents}};
  return writeFiles(files);
}

/// The output of a command that has no reason to fail.
Result<std::string> outputOf(const std::vector<std::string> &words, const std::string &input,
                             const fs::path &folder) {
  Result<ProcessOutput> process = runProcess(words, input, folder);
  if (!process)
    return process.error();
  if (!process->succeeded)
    return Error{inQuotes(join(words, " ")) + " failed\n" + process->errors};
  return process->output;
}

Result<std::string> generate(uint64_t seed, const fs::path &folder) {
  // Bit-fields are the one thing that OpenCL C lacks.
  std::vector<std::string> words = {"csmith",         "--seed",    std::to_string(seed),
                                    "--no-bitfields", "--no-argc", "--no-hash-value-printf",
                                    "--concise"};
  // A program of Csmith's default size costs as much as several of these.
  if (seed % 25 != 0)
    words.insert(words.end(),
                 {"--max-funcs", "5", "--max-block-depth", "3", "--max-array-len-per-dim", "4"});
  return outputOf(words, "", folder);
}

Result<ProcessOutput> runOnHost(const std::string &source, const fs::path &folder) {
  fs::path executable = folder / ("reference-" + std::to_string(getpid()));
  CLAST_TRY(outputOf({"cc", "-xc", "-", "-o", executable, "-O0", "-w", "-pipe",
                      "-fsanitize=address,undefined", "-fno-sanitize-recover=all"},
                     source, folder));
  Result<ProcessOutput> process =
      runProcess({"env", "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:symbolize=0",
                  "UBSAN_OPTIONS=", executable});
  std::error_code ignored;
  fs::remove(executable, ignored);
  return process;
}

bool isSanitizerReport(const std::string &errors) {
  return errors.find("runtime error: ") != std::string::npos ||
         errors.find("ERROR: AddressSanitizer: ") != std::string::npos;
}

} // namespace

Result<Corpus> Corpus::open(const fs::path &relativeFolder, const fs::path &headers) {
  fs::path folder = fs::absolute(relativeFolder);
  bool isNew = !fs::exists(folder / "safe_math.h");
  Result<std::string> safeMath = readFile((isNew ? headers : folder) / "safe_math.h");
  if (!safeMath)
    return safeMath.error();
  if (isNew) {
    std::error_code reportedByWrite;
    fs::create_directories(folder, reportedByWrite);
    // Csmith would write this itself, while another job reads it.
    CLAST_TRY(write(folder / "platform.info", "integer size = 4\npointer size = 8\n"));
    CLAST_TRY(write(folder / "safe_math.h", *safeMath));
  }
  return Corpus(folder, *safeMath);
}

fs::path Corpus::pathOf(uint64_t seed, const char *extension) const {
  return folder / (std::to_string(seed) + extension);
}

Result<void> Corpus::make(uint64_t seed) const {
  Result<std::string> program = generate(seed, folder);
  if (!program)
    return program.error();
  Result<ProcessOutput> host = runOnHost(hostSource(*program, safeMath), folder);
  if (!host)
    return host.error();
  if (host->output == endless || isSanitizerReport(host->errors))
    return write(pathOf(seed, ".unusable"), host->output + host->errors + "\n");
  if (!host->succeeded)
    return Error{"the program failed on the host\n" + host->errors};
  return write(pathOf(seed, ".c"), std::string(checksumPrefix) + host->output + "\n" + *program);
}

Result<std::vector<uint64_t>> Corpus::usableSeeds(uint64_t first, uint64_t count,
                                                  uint64_t jobs) const {
  auto isUsable = [&](uint64_t seed) { return fs::exists(pathOf(seed, ".c")); };
  std::vector<uint64_t> seeds;
  while (uint64_t wanted = count - seeds.size()) {
    // After an error, such as a missing command, a job tries no further seeds.
    bool hasFailed = false;
    Result<std::vector<uint8_t>> made = inParallel(jobs, wanted, [&](uint64_t index) {
      uint64_t seed = first + index;
      if (!hasFailed && !isUsable(seed) && !fs::exists(pathOf(seed, ".unusable")))
        if (Result<void> result = make(seed); !result) {
          std::fprintf(stderr, "seed %s: %s\n", std::to_string(seed).c_str(),
                       result.error().message.c_str());
          hasFailed = true;
        }
      return !hasFailed;
    });
    if (!made || std::ranges::count(*made, 0) != 0)
      return made ? Error{"cannot make the programs in " + inQuotes(folder.string())}
                  : made.error();
    for (; wanted > 0; --wanted, ++first)
      if (isUsable(first))
        seeds.push_back(first);
  }
  return seeds;
}

Result<TestCase> Corpus::testCaseOf(uint64_t seed) const {
  Result<std::string> program = readFile(pathOf(seed, ".c"));
  if (!program)
    return program.error();
  std::string_view line = std::string_view(*program).substr(0, program->find('\n'));
  if (line.starts_with(checksumPrefix))
    if (auto checksum = parseNumber<uint64_t>(line.substr(checksumPrefix.size())))
      return csmith::testCaseOf(*program, safeMath, *checksum);
  return Error{pathOf(seed, ".c").string() + ":1: the checksum is missing"};
}

} // namespace clast::random::csmith
