#include "apps/library/command/compile.h"

#include "options/compiler_options.h"
#include "support/try.h"

namespace clast::command {
namespace {

constexpr std::string_view clastUsage =
    R"(Compiles OpenCL C, LLVM IR and SPIR-V to SPIR-V for Vulkan or OpenCL.

Usage: clast [OPTION...] FILE...            compile and link; '-' is standard input
       clast run FILE [NAME=VALUE...]       compile and run a kernel
       clast reflect MODULE                 show how a module's kernels are bound
       clast devices                        list the Vulkan devices
       clast workarounds                    list the faults of drivers that are avoided

Options take one or two dashes, and a value after '=' or as the next word. @FILE reads options
from a file. Each command has its own --help.
)";

void addFileOptions(target::OptionTable &table, Job &job) {
  table.group("Files");
  table.text("-o", "FILE", "The output, a.spv by default; '-' is standard output", job.output);
  table.text("-descriptormap", "FILE", "Also write the descriptor map", job.descriptorMap);
  table.text("-samplermap", "FILE", "Bind literal samplers in this file's order", job.samplerMap);
  table.flag("-MD", "Also write the dependencies, for Make or Ninja", job.dependencies.wanted);
  table.flag("-MMD", "The same", job.dependencies.wanted);
  table.text("-MF", "FILE", "Where the dependencies go", job.dependencies.path);
  table.text("-MT", "NAME", "The target that they name", job.dependencies.target);
  table.flag("-MP", "Add an empty rule for each header", job.dependencies.phonyTargets);
}

/// A command line's options, as read on top of one set of defaults.
struct Reading {
  Reading(const CompileSetup &setup, Options defaults, Console &console) {
    addFileOptions(table, job);
    if (setup.lookUpDevice)
      table.text("--device", "N", "Compile for a device that 'clast devices' lists", device);
    options.emplace(table, std::move(defaults));
    console.addOptions(table);
  }

  Result<void> parse(Words words) {
    CLAST_TRY_ASSIGN(job.inputs, table.parse(words));
    CLAST_TRY_ASSIGN(job.options, options->finish());
    return {};
  }

  target::OptionTable table;
  std::optional<target::CompilerOptions> options;
  Job job;
  std::string device;
};

Result<Options> defaultsFor(const Reading &asked, const CompileSetup &setup) {
  Options defaults;
  if (!asked.device.empty()) {
    CLAST_TRY_ASSIGN(defaults, setup.lookUpDevice(asked.device));
  }
  setup.dialect.setDefaults(defaults, asked.job, !asked.device.empty());
  return defaults;
}

const char *defaultOutput(OutputFormat format) {
  switch (format) {
  case OutputFormat::SpirvAssembly: return "a.spvasm";
  case OutputFormat::CInitializer: return "a.spvinc";
  case OutputFormat::LlvmText: return "a.ll";
  case OutputFormat::LlvmBitcode: return "a.bc";
  default: return "a.spv";
  }
}

} // namespace

Dialect clastDialect() {
  // With its arguments' types, a stored module takes data as its source does.
  return {clastUsage,
          [](Options &defaults, const Job &, bool) { defaults.interface.argumentInfo = true; }};
}

Result<std::optional<Job>> parseCompileCommand(Words words, const CompileSetup &setup,
                                               Console &console) {
  Reading asked(setup, {}, console);
  CLAST_TRY(asked.parse(words));
  if (console.answer(setup.dialect.usage, asked.table))
    return std::optional<Job>();
  CLAST_TRY_ASSIGN(Options defaults, defaultsFor(asked, setup));
  Reading settled(setup, std::move(defaults), console);
  CLAST_TRY(settled.parse(words));
  settled.job.forClspvHost = setup.dialect.isClspv;
  return std::optional(std::move(settled.job));
}

Result<void> compileCommand(Words words, const CompileSetup &setup, Console &console) {
  Files files;
  CLAST_TRY_ASSIGN(std::vector<std::string> expanded, expandResponseFiles(words, files));
  CLAST_TRY_ASSIGN(std::optional<Job> job, parseCompileCommand(expanded, setup, console));
  if (!job)
    return {};
  if (job->inputs.empty()) {
    if (!setup.dialect.isClspv && (words.empty() || isTerminal(Stream::Input)))
      return Error{"no input file; 'clast --help' shows the usage"};
    job->inputs = {"-"};
  }
  if (job->output.empty())
    job->output = defaultOutput(job->options.outputFormat);
  return runJob(std::move(*job), files, console);
}

} // namespace clast::command
