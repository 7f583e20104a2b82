// The command line of the Khronos translator, which Clang's driver and clvk call.

#include "apps/compat/commands.h"

#include "apps/library/command/job.h"
#include "options/compiler_options.h"
#include "spirv/spec_constants.h"
#include "support/try.h"

#include <filesystem>

namespace clast::compat {
namespace {

constexpr std::string_view usage = R"(Translates LLVM IR to SPIR-V for OpenCL, and back.

Usage: llvm-spirv [OPTION...] [FILE]
)";

Result<void> listSpecConstants(const std::string &path, command::Files &files) {
  CLAST_TRY_ASSIGN(spirv::Words module, command::readModule(path, files));
  CLAST_TRY_ASSIGN(auto instructions, spirv::parse(module));
  auto constants = spirv::specConstantSizes(instructions);
  std::string text = "Number of scalar specialization constants in the module = " +
                     std::to_string(constants.size()) + '\n';
  for (auto [id, bytes] : constants)
    text += "Spec const id = " + std::to_string(id) + ", size in bytes = " + std::to_string(bytes) +
            '\n';
  return Console::print(text);
}

void addNeedless(target::OptionTable &table) {
  table.group("Accepted and needless");
  for (const char *name : {"--spirv-allow-extra-diexpressions", "--spirv-gen-kernel-arg-name-md",
                           "--spirv-lower-const-expr", "--spirv-mem2reg"})
    table.flag(name, "", [](bool) {});
  table.value("--spirv-debug-info-version", "NAME", "",
              [](std::string_view) { return Result<void>(); });
}

} // namespace

Result<void> llvmSpirvCommand(Words words, Console &console) {
  command::Files files;
  command::Job job;
  Options &options = job.options;
  options.target = Target::OpenCL;
  bool reverse = false;
  bool assembly = false;
  bool listConstants = false;

  target::OptionTable table;
  table.group("Translation");
  table.text("-o", "FILE", "The output; by default the input's name with a new ending", job.output);
  table.flag("-r", "Translate SPIR-V to LLVM bitcode", reverse);
  table.flag("--spirv-tools-dis", "Write SPIR-V assembly", assembly);
  table.value("--spirv-max-version", "1.0..1.6", "The highest SPIR-V version to write",
              target::spirvVersionHandler(options.spirv.version));
  table.value(
      "--spirv-target-env", "CL1.2|CL2.0|SPV-IR",
      "With -r, whether built-ins have OpenCL C's names or SPIR-V's",
      target::OptionTable::oneOf<bool>(options.spirv.spirvBuiltinNames,
                                       {{"CL1.2", false}, {"CL2.0", false}, {"SPV-IR", true}}));
  target::addTranslatorOptions(table, options.spirv);
  table.flag("--spec-const-info", "List a module's specialization constants", listConstants);
  addNeedless(table);
  console.addOptions(table);
  CLAST_TRY_ASSIGN(std::vector<std::string> expanded, command::expandResponseFiles(words, files));
  CLAST_TRY_ASSIGN(job.inputs, table.parse(expanded));
  if (console.answer(usage, table))
    return {};

  if (job.inputs.size() > 1)
    return Error{"expected one input file"};
  job.inputs.resize(1, "-");
  const std::string &input = job.inputs[0];
  if (listConstants)
    return listSpecConstants(input, files);
  options.inputLanguage = reverse ? InputLanguage::Spirv : InputLanguage::LlvmIr;
  options.outputFormat = reverse    ? OutputFormat::LlvmBitcode
                         : assembly ? OutputFormat::SpirvAssembly
                                    : OutputFormat::Spirv;
  options.optimization = Optimization::O0;
  options.lineInformation = true;
  if (job.output.empty() && input != "-")
    job.output = std::filesystem::path(input).replace_extension(reverse ? ".bc" : ".spv");
  else if (job.output.empty())
    job.output = "-";
  return runJob(std::move(job), files, console);
}

} // namespace clast::compat
