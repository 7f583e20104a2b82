#include "harness/checker.h"

#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::random {
namespace {

/// A file in memory, for a child process to read or write.
class MemoryFile {
public:
  explicit MemoryFile(const std::string &content = "") {
    pwrite(descriptor, content.data(), content.size(), 0);
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string content() const {
    std::string content(lseek(descriptor, 0, SEEK_END), '\0');
    pread(descriptor, content.data(), content.size(), 0);
    return content;
  }

  const int descriptor = memfd_create("clast-random", MFD_CLOEXEC);
};

std::string languageOptions(const Program &program) {
  return program.needsOpenCl3 ? "-w -cl-std=CL3.0" : "-w -cl-std=CL1.2";
}

/// The first line, and the start of the first error, without the numbers that a reduction changes.
std::string kindOf(const std::string &message) {
  std::string kind = message.substr(0, message.find('\n'));
  if (size_t error = message.find("error: "); error != std::string::npos)
    kind += ": " +
            message.substr(error + 7, std::min<size_t>(message.find('\n', error) - error - 7, 40));
  std::erase_if(kind, [](char letter) { return letter >= '0' && letter <= '9'; });
  return kind;
}

template <class Bytes> std::string listOf(const Bytes &bytes) {
  std::string list = "uchar[" + std::to_string(bytes.size()) + "]";
  for (int byte : bytes)
    list += byte == undefinedByte ? " ?" : " " + std::to_string(byte);
  return list;
}

std::string describeArgument(const Argument &argument) {
  switch (argument.kind) {
  case Argument::Kind::Value: return listOf(argument.bytes);
  case Argument::Kind::Local: return "local " + std::to_string(argument.bytes.size());
  case Argument::Kind::Null: return "buffer uchar[1] NULL";
  case Argument::Kind::Alias: return "same as " + std::to_string(argument.original);
  default: return "buffer " + listOf(argument.bytes);
  }
}

} // namespace

Result<std::string> Checker::compileToSpirv(const std::string &source,
                                            const std::string &options) const {
  std::vector<std::string> words = {compiler, "--target=opencl", "--validate", "-", "-o", "-"};
  for (std::string_view word : split(options, " "))
    words.emplace_back(word);
  std::vector<char *> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });

  const MemoryFile streams[] = {MemoryFile(source), MemoryFile(), MemoryFile()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream].descriptor, stream);
  pid_t child = 0;
  int status = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0)
    return Error{"cannot run " + compiler};
  waitpid(child, &status, 0);
  if (status != 0)
    return Error{"no SPIR-V was made\n" + streams[STDERR_FILENO].content()};
  return streams[STDOUT_FILENO].content();
}

std::string Checker::buildOptions(const Program &program, const Mode &mode) const {
  return languageOptions(program) + " " + std::string(mode.options) + " " + extraOptions;
}

Result<Buffers> Checker::run(const Program &program, const Mode &mode) {
  Launch launch = {print(program),    !mode.spirvOptions.empty(), buildOptions(program, mode),
                   program.arguments, program.groupSize,          program.groupCount};
  if (launch.isSpirv)
    launch.code = CLAST_TRY(compileToSpirv(launch.code, languageOptions(program) + " " +
                                                            std::string(mode.spirvOptions)));
  return device.run(std::move(launch), secondsForKernel);
}

std::optional<Failure> Checker::check(const Program &program, const Expectation &expected,
                                      const Mode &mode) {
  Result<Buffers> buffers = run(program, mode);
  if (!buffers)
    return Failure{kindOf(buffers.error().message), buffers.error().message};
  for (size_t argument = 0; argument < expected.size(); ++argument)
    for (size_t offset = 0; offset < expected[argument].size(); ++offset)
      if (Byte wanted = expected[argument][offset], found = (*buffers)[argument][offset];
          wanted != undefinedByte && wanted != found)
        return Failure{"a wrong value", "byte " + std::to_string(offset) + " of argument " +
                                            std::to_string(argument) + " is " +
                                            std::to_string(found) + ", not " +
                                            std::to_string(wanted)};
  return std::nullopt;
}

std::string Checker::report(const Program &program, const Expectation &expected,
                            const Mode &mode) const {
  std::string text = "/*\nbuild_options: " + buildOptions(program, mode) +
                     "\nglobal_size: " + std::to_string(program.groupSize * program.groupCount) +
                     "\nlocal_size: " + std::to_string(program.groupSize) + "\n";
  for (size_t index = 0; index < expected.size(); ++index) {
    const Argument &argument = program.arguments[index];
    text += "arg_in: " + std::to_string(index) + " " + describeArgument(argument) + "\n";
    if (!expected[index].empty() && !std::ranges::equal(expected[index], argument.bytes))
      text += "arg_out: " + std::to_string(index) + " buffer " + listOf(expected[index]) + "\n";
  }
  return text + "*/\n" + print(program);
}

} // namespace clast::random
