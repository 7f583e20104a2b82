// Calls every function that Clang's opencl-c.h declares for the features that Clast offers.

#include "clast/compiler.h"
#include "compiler/ir/mangling.h"
#include "harness.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdio>
#include <cstdlib>

using llvm::formatv;
using llvm::StringRef;

namespace clast {
namespace {

struct Declaration {
  std::string result;
  std::string name;
  std::vector<std::string> parameters;
};

std::string preprocessHeader(const Options &options) {
  std::string command = CLAST_CLANG " -cc1 -triple spir -E -P -x cl -cl-ext=-all";
  for (const std::string &feature : supportedFeatures(options))
    command += ",+" + feature;
  for (const std::string &feature : supportedFeatures(options))
    if (feature.starts_with("cl_"))
      command += " -D" + feature + "=1";
  command += options.language.standard == Standard::CL3_0 ? " -cl-std=CL3.0" : " -cl-std=CL1.2";
  command += " " CLAST_OPENCL_HEADER;

  std::string text;
  FILE *pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor)
  for (int character = 0; pipe && (character = fgetc(pipe)) != EOF;)
    text += character == '\n' ? ' ' : static_cast<char>(character);
  EXPECT_EQ(pclose(pipe), 0) << command;
  return text;
}

std::string withoutAttributes(StringRef text) {
  std::string result;
  while (!text.empty()) {
    auto [before, attribute] = text.split("__attribute__((");
    result += before;
    text = attribute.split("))").second.ltrim(')');
  }
  return result;
}

std::vector<Declaration> readDeclarations(const Options &options) {
  std::vector<Declaration> declarations;
  const std::string header = preprocessHeader(options);
  for (StringRef statement : llvm::split(header, ';')) {
    if (!statement.contains("overloadable") || statement.contains("image"))
      continue;
    // Pragmas end in these words, and have no semicolon.
    for (const StringRef ending : {": enable", ":enable", ": disable", ": begin", ": end"})
      if (statement.contains(ending))
        statement = statement.rsplit(ending).second;
    const std::string plain = withoutAttributes(statement);
    auto [head, rest] = StringRef(plain).split('(');
    auto [result, name] = head.trim().rsplit(' ');
    Declaration declaration = {result.trim().str(), name.str()};
    for (const StringRef parameter : llvm::split(rest.split(')').first, ','))
      if (!parameter.trim().empty() && parameter.trim() != "void")
        declaration.parameters.push_back(parameter.trim().str());
    declarations.push_back(std::move(declaration));
  }
  return declarations;
}

/// A parameter's type without qualifiers, stars or a name.
StringRef valueType(StringRef parameter) {
  for (const StringRef word : llvm::split(parameter.split('*').first, ' '))
    if (!llvm::is_contained<StringRef>({"", "const", "volatile", "unsigned"}, word) &&
        !word.starts_with("__") && !word.ends_with("_only") && word != "read_write")
      return word;
  return "void";
}

/// Builds one kernel, in which every call has operands that the optimizer cannot know.
class KernelWriter {
public:
  void add(const Declaration &declaration) {
    std::vector<std::string> arguments;
    arguments.reserve(declaration.parameters.size());
    for (const std::string &parameter : declaration.parameters)
      arguments.push_back(argument(parameter));
    if (StringRef(declaration.name).contains("clustered"))
      arguments.back() = "4u";
    const std::string call = declaration.name + "(" + llvm::join(arguments, ", ") + ")";
    if (declaration.result == "void" || declaration.result == "event_t")
      body += "  " + call + ";\n";
    else
      body += formatv("  {0} = {1};\n",
                      slot(declaration.result == "bool" ? "int" : declaration.result), call);
  }

  std::string source() const {
    return formatv("#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
                   "kernel void k(global int16 *g, constant int16 *c, local int16 *l{0}) {{\n"
                   "  int16 p[2] = {{0};\n  event_t event = 0;\n{1}}\n",
                   parameters, body);
  }

private:
  std::string slot(StringRef type) {
    return formatv("*(global {0} *)(g + {1})", type, 2 * slots++);
  }

  std::string argument(StringRef parameter) {
    const std::string type =
        (parameter.contains("unsigned") ? "u" : "") + valueType(parameter).str();
    if (type == "event_t")
      return parameter.contains('*') ? "&event" : "event";
    if (type.starts_with("memory_"))
      return type == "memory_order" ? "memory_order_relaxed" : "memory_scope_work_group";
    if (type.starts_with("image") || type == "sampler_t") {
      const std::string name = "object" + std::to_string(slots++);
      parameters +=
          formatv(", {0} {1}", parameter.take_front(parameter.find(type) + type.size()), name);
      return name;
    }
    if (!parameter.contains('*'))
      return slot(type);
    const std::string pointer = parameter.split('*').first.str() + "*";
    if (parameter.contains("private") || (!parameter.contains("__") && !type.starts_with("atomic")))
      return formatv("({0})(private void *)p", pointer);
    return formatv("({0}){1}", pointer,
                   parameter.contains("local")      ? "l"
                   : parameter.contains("constant") ? "c"
                                                    : "g");
  }

  std::string parameters;
  std::string body;
  unsigned slots = 0;
};

/// Passes kernels that between them call one in `step` of the declarations, and each name once.
void forEachKernel(const Options &options, size_t step,
                   const std::function<void(const std::string &)> &check) {
  constexpr size_t callsPerKernel = 24;
  const std::vector<Declaration> declarations = readDeclarations(options);
  ASSERT_GT(declarations.size(), 5000U);
  KernelWriter writer;
  size_t calls = 0;
  for (size_t index = 0; index < declarations.size(); ++index) {
    const std::string &name = declarations[index].name;
    const bool isNew = index == 0 || name != declarations[index - 1].name;
    if (index % step != 0 && (!isNew || name.starts_with("convert_")))
      continue;
    writer.add(declarations[index]);
    if (++calls % callsPerKernel == 0)
      check(std::exchange(writer, {}).source());
  }
  check(writer.source());
}

void expectAllToCompile(Options options, size_t step) {
  options.spirv.validate = true;
  forEachKernel(options, std::getenv("CLAST_EXHAUSTIVE") ? 1 : step,
                [&](const std::string &source) {
                  const CompileResult result = compile({{{"calls.cl", source}}, {}, options});
                  EXPECT_TRUE(result.succeeded) << formatDiagnostics(result.diagnostics) << source;
                });
}

TEST(Declarations, AllOfOpenCL30Compile) {
  Options options;
  options.language.standard = Standard::CL3_0;
  expectAllToCompile(options, 1);
}

TEST(Declarations, ThoseOfOpenCL12CompileForTheSmallestDevice) {
  Options options;
  options.device = {.int8 = false,
                    .int16 = false,
                    .int64 = false,
                    .float16 = false,
                    .float64 = false,
                    .storage8 = false,
                    .storage16 = false,
                    .int64Atomics = false};
  expectAllToCompile(options, 7);
}

TEST(Declarations, EachIsWrittenAsKernelSpirvAndReadBack) {
  Options options;
  options.language.standard = Standard::CL3_0;
  options.spirv.validate = true;
  forEachKernel(options, std::getenv("CLAST_EXHAUSTIVE") ? 1 : 11, [&](const std::string &source) {
    const CompileResult result = tests::compileThroughSpirv(source, options);
    EXPECT_TRUE(result.succeeded) << formatDiagnostics(result.diagnostics) << source;
    Options asText = options;
    asText.target = Target::OpenCL;
    asText.outputFormat = OutputFormat::SpirvAssembly;
    EXPECT_FALSE(
        StringRef(compile({{{"calls.cl", source}}, {}, asText}).output).contains(" Import\n"))
        << source;
  });
}

TEST(Declarations, ManglingAgreesWithClang) {
  Options options;
  options.language.standard = Standard::CL3_0;
  options.outputFormat = OutputFormat::LlvmText;
  size_t symbols = 0;
  forEachKernel(options, 13, [&](const std::string &source) {
    const CompileResult result = compile({{{"calls.cl", source}}, {}, options});
    for (const StringRef line : llvm::split(result.output, '\n')) {
      const StringRef symbol = line.split('@').second.split('(').first;
      if (!line.starts_with("declare") || !symbol.starts_with("_Z"))
        continue;
      const std::optional<ir::MangledName> name = ir::demangle(symbol);
      ASSERT_TRUE(name) << symbol.str();
      EXPECT_EQ(ir::mangle(name->name, name->parameters), symbol.str());
      ++symbols;
    }
  });
  EXPECT_GT(symbols, 1000U);
}

} // namespace
} // namespace clast
