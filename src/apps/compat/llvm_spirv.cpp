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
  for (const char *name :
       {"--preserve-ocl-kernel-arg-type-metadata-through-string",
        "--spirv-allow-extra-diexpressions", "--spirv-emit-function-ptr-addr-space",
        "--spirv-gen-kernel-arg-name-md", "--spirv-lower-const-expr", "--spirv-mem2reg",
        "--spirv-replace-fmuladd-with-ocl-mad", "--spirv-use-llvm-backend-target"})
    table.flag(name, "", [](bool) {});
  table.value("--spirv-ext-inst", "NAME", "", [](std::string_view) { return Result<void>(); });
}

void addSpirvOptions(target::OptionTable &table, SpirvOptions &spirv) {
  using target::OptionTable;
  table.value("--spirv-max-version", "1.0..1.6", "The highest SPIR-V version to write",
              target::spirvVersionHandler(spirv.version));
  table.value("--spirv-target-env", "CL1.2|CL2.0|SPV-IR",
              "With -r, whether built-ins have OpenCL C's names or SPIR-V's",
              OptionTable::oneOf<bool>(spirv.spirvBuiltinNames,
                                       {{"CL1.2", false}, {"CL2.0", false}, {"SPV-IR", true}}));
  table.value("--spirv-builtin-format", "function|global",
              "With SPIR-V's names, whether built-in variables are calls or variables",
              OptionTable::oneOf<bool>(spirv.builtinsAreVariables,
                                       {{"function", false}, {"global", true}}));
  table.value("--spirv-fp-contract", "on|off|fast",
              "Whether products may be fused: as the IR says, never, or always",
              OptionTable::oneOf<Contraction>(spirv.contraction, {{"on", Contraction::AsMarked},
                                                                  {"off", Contraction::Never},
                                                                  {"fast", Contraction::Always}}));
  table.list("--spirv-allow-unknown-intrinsics", "PREFIX,...",
             "Import the unknown intrinsics that begin so, or without a value all",
             [&spirv](std::string_view prefix) {
               spirv.importedIntrinsics.emplace_back(prefix);
               return Result<void>();
             });
  table.flag("--spirv-preserve-auxdata", "Keep attributes and metadata, in either direction",
             spirv.keepAuxiliaryData);
  target::addTranslatorOptions(table, spirv);
}

/// The option table has no values that may be left out.
void completeIntrinsicPrefixes(std::vector<std::string> &words) {
  for (std::string &word : words)
    if (word.ends_with("-spirv-allow-unknown-intrinsics"))
      word += "=llvm.";
}

} // namespace

Result<void> llvmSpirvCommand(Words words, Console &console) {
  command::Files files;
  command::Job job;
  Options &options = job.options;
  options.target = Target::OpenCL;
  bool reverse = false;
  bool regularizes = false;
  bool assembly = false;
  bool listConstants = false;

  target::OptionTable table;
  table.group("Translation");
  table.text("-o", "FILE", "The output; by default the input's name with a new ending", job.output);
  table.flag("-r", "Translate SPIR-V to LLVM bitcode", reverse);
  table.flag("-s", "Write the bitcode that SPIR-V would be written from", regularizes);
  table.flag("--spirv-tools-dis", "Write SPIR-V assembly", assembly);
  addSpirvOptions(table, options.spirv);
  table.flag("--spec-const-info", "List a module's specialization constants", listConstants);
  addNeedless(table);
  console.addOptions(table);
  CLAST_TRY_ASSIGN(std::vector<std::string> expanded, command::expandResponseFiles(words, files));
  completeIntrinsicPrefixes(expanded);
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
  options.outputFormat = reverse || regularizes ? OutputFormat::LlvmBitcode
                         : assembly             ? OutputFormat::SpirvAssembly
                                                : OutputFormat::Spirv;
  options.optimization = Optimization::O0;
  options.lineInformation = options.variableInformation = true;
  if (reverse && regularizes)
    return Error{"-r and -s exclude each other"};
  if (regularizes)
    options.runPasses = {"prepare", "lower", "legalize"};
  if (job.output.empty() && input != "-")
    job.output = std::filesystem::path(input).replace_extension(reverse       ? ".bc"
                                                                : regularizes ? ".regularized.bc"
                                                                              : ".spv");
  else if (job.output.empty())
    job.output = "-";
  return runJob(std::move(job), files, console);
}

} // namespace clast::compat
