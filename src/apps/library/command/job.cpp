#include "apps/library/command/job.h"

#include "clast/formats.h"
#include "clast/options.h"
#include "model/instructions.h"
#include "spirv/parser.h"
#include "support/limits.h"
#include "support/text.h"
#include "support/try.h"

#include <filesystem>

namespace clast::command {
namespace {

/// Program-scope data takes two digits a byte.
constexpr size_t maxModuleBytes = 4 * limits::moduleData;

Result<std::string> escapeForMake(const std::string &path) {
  if (path.find_first_of("\r\n") != std::string::npos)
    return Error{"a dependency file cannot name " + inQuotes(path) + ", which has a line break"};
  std::string escaped;
  size_t backslashes = 0;
  for (char letter : path) {
    // Backslashes are literal, except in front of a character that needs one.
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':')
      escaped.append(backslashes + 1, '\\');
    escaped.append(letter == '$' ? 2 : 1, letter);
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

Result<std::string> formatDependencies(const Job &job, const std::vector<std::string> &sources) {
  const DependencyFile &file = job.dependencies;
  std::string rule = file.target;
  if (rule.empty()) {
    CLAST_TRY_ASSIGN(rule, escapeForMake(job.output));
  }
  rule += ':';
  std::string phonyRules;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] == "-")
      continue;
    CLAST_TRY_ASSIGN(std::string name, escapeForMake(sources[i]));
    rule += " \\\n  " + name;
    if (file.phonyTargets && i >= job.inputs.size())
      phonyRules += '\n' + name + ":\n";
  }
  return rule + '\n' + phonyRules;
}

Result<void> checkOutputs(const Job &job) {
  OutputFormat format = job.options.outputFormat;
  bool isLlvm = format == OutputFormat::LlvmText || format == OutputFormat::LlvmBitcode;
  if (!job.descriptorMap.empty() && (isLlvm || !job.options.targetsVulkan()))
    return Error{"only a Vulkan module has a descriptor map"};
  bool isBinary = format == OutputFormat::Spirv || format == OutputFormat::LlvmBitcode;
  if (job.output == "-" && isBinary && isTerminal(Stream::Output))
    return Error{"binary output would go to the terminal; use -S, or -o FILE"};
  if (job.output == "-" && job.dependencies.wanted && job.dependencies.path.empty())
    return Error{"with -o -, -MD needs -MF FILE"};
  return {};
}

Result<void> writeOutputs(const Job &job, const CompileResult &result, const Files &files) {
  std::vector<std::string> sources = job.inputs;
  if (!job.samplerMap.empty())
    sources.push_back(job.samplerMap);
  sources.insert(sources.end(), result.includedFiles.begin(), result.includedFiles.end());

  std::vector<OutputFile> outputs = {{job.output, result.output}};
  std::string map;
  std::string rules;
  if (!job.descriptorMap.empty()) {
    map = formatDescriptorMap(result.reflection, job.forClspvHost ? job.options.interface.samplerMap
                                                                  : std::span<const uint32_t>());
    outputs.push_back({job.descriptorMap, map});
  }
  if (const DependencyFile &file = job.dependencies; file.wanted || !file.path.empty()) {
    CLAST_TRY_ASSIGN(rules, formatDependencies(job, sources));
    std::string besideOutput = std::filesystem::path(job.output).replace_extension(".d");
    outputs.push_back({file.path.empty() ? besideOutput : file.path, rules});
  }
  return files.write(outputs);
}

} // namespace

Result<std::vector<std::string>> expandResponseFiles(Words words, Files &files) {
  std::vector<std::string> expanded;
  for (const std::string &word : words) {
    if (!word.starts_with('@')) {
      expanded.push_back(word);
      continue;
    }
    CLAST_TRY_ASSIGN(std::string bytes, files.read(word.substr(1)));
    CLAST_TRY_ASSIGN(std::string text, decodeText(bytes));
    CLAST_TRY_ASSIGN(std::vector<std::string> innerWords, target::splitWords(text));
    for (std::string &inner : innerWords)
      expanded.push_back(std::move(inner));
  }
  return expanded;
}

Result<void> checkFitsClspvReflection(const Reflection &reflection) {
  for (const std::optional<ModuleData> *data : {&reflection.constants, &reflection.variables})
    if (*data && (*data)->bytes.size() > reflection::maxBytesPerString)
      return Error{"the program has " + std::to_string((*data)->bytes.size()) +
                   " bytes of program-scope data, and ClspvReflection can describe only " +
                   std::to_string(reflection::maxBytesPerString)};
  return {};
}

Result<CompileResult> compileInputs(Job &job, Files &files, const Console &console) {
  if (!job.samplerMap.empty()) {
    CLAST_TRY_ASSIGN(std::string text, files.read(job.samplerMap));
    auto samplers = parseSamplerMap(text, job.samplerMap);
    if (!samplers) {
      console.report({samplers.error()});
      return alreadyReported;
    }
    job.options.interface.samplerMap = *samplers;
  }
  CompileRequest request{.options = job.options};
  for (const std::string &input : job.inputs) {
    CLAST_TRY_ASSIGN(std::string contents, files.read(input));
    request.sources.push_back({input == "-" ? "stdin.cl" : input, std::move(contents)});
  }
  CompileResult result = compile(request);
  for (const std::string &header : result.includedFiles)
    files.noteRead(header);
  console.report(result.diagnostics);
  Console::log(result.report);
  if (!result.succeeded)
    return alreadyReported;
  return result;
}

Result<void> runJob(Job job, Files &files, const Console &console) {
  CLAST_TRY(checkOutputs(job));
  CLAST_TRY_ASSIGN(CompileResult result, compileInputs(job, files, console));
  if (job.options.language.verifyDiagnostics)
    return {};
  if (job.forClspvHost)
    CLAST_TRY(checkFitsClspvReflection(result.reflection));
  return writeOutputs(job, result, files);
}

Result<std::vector<uint32_t>> readModule(const std::string &path, Files &files) {
  CLAST_TRY_ASSIGN(std::string bytes, files.read(path, maxModuleBytes));
  Result<spirv::Words> words = spirv::wordsFromBytes(bytes);
  if (!words)
    return Error{path + ": " + words.error().message};
  return words;
}

} // namespace clast::command
