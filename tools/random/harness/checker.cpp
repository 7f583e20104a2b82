#include "harness/checker.h"

#include "harness/process.h"
#include "support/text.h"

#include <algorithm>

namespace clast::random {
namespace {

/// The first line, and the start of the first error, without the numbers that a reduction changes.
std::string kindOf(const std::string &message) {
  std::string kind = message.substr(0, message.find('\n'));
  if (size_t error = message.find("error: "); error != std::string::npos)
    kind += ": " +
            message.substr(error + 7, std::min<size_t>(message.find('\n', error) - error - 7, 40));
  std::erase_if(kind, [](char letter) { return letter >= '0' && letter <= '9'; });
  return kind;
}

bool isCutLoop(const std::string &message) {
  return message.starts_with("the launch") && message.find("was cut short") != std::string::npos;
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
  case Argument::Kind::SubBuffer:
    return std::to_string(argument.size) + " bytes at " + std::to_string(argument.origin) + " of " +
           std::to_string(argument.original);
  default: return "buffer " + listOf(argument.bytes);
  }
}

} // namespace

Result<std::string> Checker::compileToSpirv(const std::string &source,
                                            const std::string &options) const {
  std::vector<std::string> words = {compiler, "--target=opencl", "--validate", "-", "-o", "-"};
  for (std::string_view word : split(options, " "))
    words.emplace_back(word);
  Result<ProcessOutput> process = runProcess(words, source);
  if (!process)
    return process.error();
  if (!process->succeeded)
    return Error{"no SPIR-V was made\n" + process->errors};
  return process->output;
}

std::string Checker::buildOptions(const TestCase &test, const Mode &mode) const {
  return test.languageOptions + " " + std::string(mode.options) + " " + extraOptions;
}

Result<Buffers> Checker::run(const TestCase &test, const Mode &mode) {
  Job job = {test.source, !mode.spirvOptions.empty(), buildOptions(test, mode), test.workload};
  if (job.isSpirv) {
    Result<std::string> module =
        compileToSpirv(test.source, test.languageOptions + " " + std::string(mode.spirvOptions));
    if (!module)
      return module.error();
    job.code = std::move(*module);
  }
  return device.run(std::move(job), secondsForKernel);
}

std::optional<Failure> Checker::check(const TestCase &test, const Mode &mode) {
  Result<Buffers> buffers = run(test, mode);
  if (!buffers) {
    const std::string &message = buffers.error().message;
    bool isRefusal = isCutLoop(message);
    return Failure{isRefusal ? "refused, since the device cut a loop" : kindOf(message), message,
                   isRefusal};
  }
  const Expectation &expected = test.expected;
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

std::string Checker::report(const TestCase &test, const Mode &mode) const {
  const Workload &workload = test.workload;
  const Expectation &expected = test.expected;
  std::string text = "/*\nbuild_options: " + buildOptions(test, mode) +
                     "\nglobal_size: " + std::to_string(workload.groupSize * workload.groupCount) +
                     "\nlocal_size: " + std::to_string(workload.groupSize) + "\n";
  for (const Launch &launch : workload.launches) {
    text += "launch: " + launch.kernel;
    for (uint32_t index : launch.arguments)
      text += " " + std::to_string(index);
    text += "\n";
  }
  for (size_t index = 0; index < expected.size(); ++index) {
    const Argument &argument = workload.arguments[index];
    text += "arg_in: " + std::to_string(index) + " " + describeArgument(argument) + "\n";
    if (!expected[index].empty() && !std::ranges::equal(expected[index], argument.bytes))
      text += "arg_out: " + std::to_string(index) + " buffer " + listOf(expected[index]) + "\n";
  }
  return text + "*/\n" + test.source;
}

} // namespace clast::random
