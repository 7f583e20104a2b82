#include "apps/cli/commands.h"

#include "apps/cli/data/notation.h"
#include "apps/cli/devices.h"
#include "apps/cli/run/arguments.h"
#include "apps/cli/run/data_files.h"
#include "apps/library/command/job.h"
#include "options/compiler_options.h"
#include "runtime/declared_formats.h"
#include "runtime/queue.h"
#include "spirv/parser.h"
#include "spirv/tools.h"
#include "support/text.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <list>
#include <ranges>

namespace clast::cli {
namespace {

constexpr std::string_view usage =
    R"(Compiles a kernel, runs it on a Vulkan device and shows its results.

Usage: clast run FILE... [OPTION...] [NAME=VALUE...]

  a scalar or vector   n=1024   gain=0.5   colour=1,0,0,1
  a struct             p=int:3,float2:0.5:1
  a buffer or image    x=1,2,3   x=data.npy   x=photo.png   x=zeros:640x480   x=ones:SIZE
                       x=iota:SIZE   x=fill:SIZE:VALUE   x=random:SIZE[:SEED]
  a buffer, also       x=null   x=@y (the same buffer as y)
  local memory         tile=256 (elements)
  a sampler            's=CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|CLK_FILTER_LINEAR'

NAME:TYPE=VALUE gives the type of the elements, as in pixels:uchar4=zeros:640x480.
)";

/// The command line, as read on top of one set of compiler options.
struct RunOptions {
  RunOptions(Options defaults, Console &console) {
    table.group("Running");
    table.text("--kernel", "NAME", "Which kernel, if there are several", kernel);
    table.value("--global", "X[,Y[,Z]]", "Work-items; by default the size of the first output",
                extentInto(globalSize, SIZE_MAX));
    table.value("--local", "X[,Y[,Z]]", "The work-group size", extentInto(localSize, UINT32_MAX));
    table.list("--offset", "X", "The global offset", [this](std::string_view text) -> Result<void> {
      CLAST_TRY(checkNoLeadingZero(text));
      std::optional<size_t> value = parseNumber<size_t>(text);
      if (!value)
        return Error{inQuotes(text) + " is not a whole number"};
      offset.push_back(*value);
      return {};
    });
    table.value("--save", "NAME=FILE", "Write a buffer or an image to a .npy or .png file",
                [this](std::string_view text) -> Result<void> {
                  size_t equals = text.find('=');
                  if (equals == std::string_view::npos || !isDataFile(text))
                    return Error{inQuotes(text) + " is not NAME=FILE.npy or NAME=FILE.png"};
                  saves.emplace_back(text.substr(0, equals), text.substr(equals + 1));
                  return {};
                });
    table.list("--print", "NAME", "Show all of these", [this](std::string_view name) {
      printed.emplace_back(name);
      return Result<void>();
    });
    table.number("--repeat", "Run this many times, and show the median time", repeats);
    table.text("--device", "N", "A device that 'clast devices' lists; the first by default",
               device);
    table.text("-samplermap", "FILE", "Bind literal samplers in this file's order", job.samplerMap);
    compiler.emplace(table, std::move(defaults));
    console.addOptions(table);
  }

  static target::OptionTable::Handler extentInto(std::vector<size_t> &extent, size_t largest) {
    return [&extent, largest](std::string_view text) -> Result<void> {
      CLAST_TRY_ASSIGN(extent, parseExtent(text, ",x", largest));
      return {};
    };
  }

  /// A size that is not given yet is that of an argument, so it is taken to be below 2^31.
  bool isPast32Bits() const {
    for (size_t axis = 0; axis < std::max(globalSize.size(), offset.size()); ++axis) {
      size_t size = axis < globalSize.size() ? globalSize[axis] : INT32_MAX;
      if (size > UINT32_MAX || (axis < offset.size() && offset[axis] > UINT32_MAX - size + 1))
        return true;
    }
    return false;
  }

  Result<void> parse(Words words) {
    CLAST_TRY_ASSIGN(std::vector<std::string> operands, table.parse(words));
    for (std::string &operand : operands) {
      size_t equals = operand.find('=');
      std::error_code error;
      bool assigns =
          equals < operand.find_first_of("/.") && !std::filesystem::is_regular_file(operand, error);
      (assigns ? assignments : job.inputs).push_back(std::move(operand));
    }
    CLAST_TRY_ASSIGN(job.options, compiler->finish());
    return {};
  }

  target::OptionTable table;
  std::optional<target::CompilerOptions> compiler;
  command::Job job;
  std::vector<std::string> assignments;
  std::string kernel;
  std::string device;
  std::vector<size_t> globalSize;
  std::vector<size_t> localSize;
  std::vector<size_t> offset;
  std::vector<std::pair<std::string, std::string>> saves;
  std::vector<std::string> printed;
  uint32_t repeats = 1;
};

struct Program {
  std::vector<uint32_t> words;
  Reflection reflection;
  runtime::ModuleOptions options;
};

/// A Vulkan module runs as it is. Anything else is compiled.
Result<Program> loadProgram(command::Job &job, command::Files &files, const Console &console) {
  if (job.inputs.size() == 1 && job.inputs[0].ends_with(".spv")) {
    CLAST_TRY_ASSIGN(std::vector<uint32_t> words, command::readModule(job.inputs[0], files));
    if (Result<Reflection> reflection = reflect(words)) {
      if (Result<void> valid = spirv::validate(words, job.options.target); !valid)
        return Error{job.inputs[0] + ": invalid module: " + valid.error().message};
      if (job.options.checks.any() &&
          std::ranges::any_of(reflection->kernels,
                              [](const Kernel &kernel) { return !kernel.checks; }))
        return Error{job.inputs[0] + " has no checks: give --check when compiling it"};
      return Program{std::move(words), std::move(*reflection)};
    }
  }
  if (!job.options.targetsVulkan() || job.options.outputFormat != OutputFormat::Spirv)
    return Error{"only a binary Vulkan module can be run"};
  CLAST_TRY_ASSIGN(CompileResult result, compileInputs(job, files, console));
  return Program{result.words(), std::move(result.reflection), {job.options.interface.regions}};
}

/// IR and SPIR-V need not name their arguments.
void nameArguments(Reflection &reflection) {
  for (Kernel &kernel : reflection.kernels)
    for (Argument &argument : kernel.arguments)
      if (argument.name.empty())
        argument.name = "arg" + std::to_string(argument.ordinal);
}

Result<const Kernel *> chooseKernel(const Reflection &reflection, const std::string &name) {
  auto kernels = std::views::filter(reflection.kernels,
                                    [](const Kernel &kernel) { return kernel.variantOf.empty(); });
  std::string signatures;
  for (const Kernel &kernel : kernels) {
    if (kernel.name == name || (name.empty() && std::ranges::distance(kernels) == 1))
      return &kernel;
    signatures += "\n  " + signatureOf(kernel);
  }
  if (signatures.empty())
    return Error{"the program has no kernel"};
  return Error{(name.empty() ? "choose a kernel with --kernel=NAME:"
                             : "there is no kernel " + inQuotes(name) + ", only:") +
               signatures};
}

Result<runtime::Range> chooseRange(const RunOptions &options,
                                   std::span<const BoundArgument> arguments) {
  std::vector<size_t> size = options.globalSize;
  for (bool written : {true, false})
    for (const BoundArgument &argument : arguments)
      if (size.empty() && argument.contents && argument.isWritten == written)
        size = argument.contents->extent;
  if (size.empty() || size.size() > 3)
    return Error{"give the number of work-items with --global=X[,Y[,Z]]"};
  if (options.localSize.size() > size.size() || options.offset.size() > size.size())
    return Error{"--local and --offset cannot have more dimensions than the range"};
  runtime::Range range{static_cast<uint32_t>(size.size())};
  std::ranges::copy(size, range.globalSize.begin());
  std::ranges::copy(options.offset, range.globalOffset.begin());
  if (!options.localSize.empty())
    std::ranges::copy(options.localSize, range.localSize.emplace(runtime::Size3{1, 1, 1}).begin());
  return range;
}

Result<const BoundArgument *> findData(std::span<const BoundArgument> arguments,
                                       const std::string &name) {
  auto found = std::ranges::find(arguments, name, &BoundArgument::name);
  if (found == arguments.end() || !found->contents)
    return Error{inQuotes(name) + " is not an argument with a buffer or an image of its own"};
  return &*found;
}

/// Gives the median time in milliseconds. Each run starts from the same data.
Result<double> execute(runtime::Launch &launch, std::span<BoundArgument> arguments,
                       runtime::Queue &queue, uint32_t repeats) {
  std::vector<uint64_t> times;
  launch.onPrint = [&times](std::string_view text) {
    if (times.empty())
      std::ignore = Console::print(text);
  };
  std::string failure;
  launch.onFaults = [&failure](const runtime::LaunchFaults &faults) { failure = faults.message; };
  do {
    for (const BoundArgument &argument : arguments)
      if (times.empty() || argument.isWritten)
        CLAST_TRY(argument.upload(queue));
    CLAST_TRY_ASSIGN(auto timing, plain(queue.timed([&] { return queue.launch(launch); })));
    CLAST_TRY(plain(queue.finish()));
    if (!failure.empty())
      return Error{failure};
    times.push_back(timing->end - timing->start);
  } while (times.size() < repeats);
  for (BoundArgument &argument : arguments)
    CLAST_TRY(argument.download(queue));
  std::ranges::sort(times);
  return static_cast<double>(times[times.size() / 2]) * 1e-6;
}

template <class Range> std::string formatExtent(const Range &lengths, size_t axes) {
  std::vector<std::string> parts(axes);
  for (size_t axis = 0; axis < axes; ++axis)
    parts[axis] = std::to_string(lengths[axis]);
  return join(parts, "x");
}

/// Finds the mistakes in `--save` and `--print` before the kernel takes its time.
Result<void> checkOutputs(const RunOptions &options, std::span<const BoundArgument> arguments,
                          const command::Files &files) {
  for (const std::string &name : options.printed)
    CLAST_TRY(findData(arguments, name));
  std::vector<std::string> paths = {"-"};
  for (const auto &[name, path] : options.saves) {
    CLAST_TRY(findData(arguments, name));
    paths.push_back(path);
  }
  return files.checkNothingIsLost(paths);
}

Result<void> saveResults(const RunOptions &options, std::span<const BoundArgument> arguments,
                         const command::Files &files, const Console &console) {
  bool deep = std::ranges::any_of(arguments, [](const BoundArgument &argument) {
    return argument.contents && argument.contents->isDeepPicture;
  });
  std::list<std::string> contents;
  std::vector<OutputFile> outputs;
  for (const auto &[name, path] : options.saves) {
    const Grid &grid = *(*findData(arguments, name))->contents;
    Result<std::string> encoded = encodeDataFile(grid, path, deep, console);
    if (!encoded)
      return Error{"cannot save " + inQuotes(name) + ": " + encoded.error().message};
    outputs.push_back({path, contents.emplace_back(std::move(*encoded))});
  }
  return files.write(outputs);
}

std::string formatResults(const RunOptions &options, std::span<const BoundArgument> arguments) {
  std::string text;
  for (const BoundArgument &argument : arguments) {
    bool complete = std::ranges::count(options.printed, argument.name) != 0;
    auto saved = std::ranges::find_if(
        options.saves, [&](const auto &save) { return save.first == argument.name; });
    bool isSaved = saved != options.saves.end();
    if (!argument.contents || !(argument.isWritten || complete || isSaved))
      continue;
    const Grid &grid = *argument.contents;
    text +=
        argument.name + ": " + argument.type.name() + '[' +
        formatExtent(grid.extent, grid.extent.size()) + ']' +
        (isSaved && !complete ? " saved to " + saved->second : " =" + formatGrid(grid, complete)) +
        '\n';
  }
  return text;
}

std::string formatTime(const runtime::Launch &launch, double milliseconds,
                       const runtime::Device &device) {
  std::array<char, 32> time{};
  std::snprintf(time.data(), time.size(), "%.3f", milliseconds);
  const runtime::Range &range = launch.range;
  return launch.kernel->name() + ": " + formatExtent(range.globalSize, range.dimensions) +
         " work-items in groups of " +
         formatExtent(range.localSize.value_or(launch.localSize), range.dimensions) + " took " +
         time.data() + " ms on " + device.adapter().name + '\n';
}

Result<void> run(RunOptions &options, runtime::Device &device, command::Files &files,
                 const Console &console) {
  CLAST_TRY_ASSIGN(Program program, loadProgram(options.job, files, console));
  nameArguments(program.reflection);
  CLAST_TRY_ASSIGN(const Kernel *chosen, chooseKernel(program.reflection, options.kernel));
  const Kernel &kernel = *chosen;
  CLAST_TRY_ASSIGN(
      std::vector<BoundArgument> arguments,
      bindArguments(options.assignments, kernel, {program.words, device, files, console}));
  CLAST_TRY(checkOutputs(options, arguments, files));

  CLAST_TRY_ASSIGN(auto module,
                   plain(runtime::Module::create(device, program.words, program.options)));
  std::vector<runtime::ArgumentValue> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), &BoundArgument::value);
  CLAST_TRY_ASSIGN(auto loadedKernel, plain(module->kernel(kernel.name)));
  CLAST_TRY_ASSIGN(auto range, chooseRange(options, arguments));
  CLAST_TRY_ASSIGN(runtime::Launch launch, plain(runtime::prepareLaunch(std::move(loadedKernel),
                                                                        std::move(values), range)));
  CLAST_TRY_ASSIGN(double milliseconds,
                   execute(launch, arguments, device.queue(), options.repeats));
  CLAST_TRY(saveResults(options, arguments, files, console));
  return Console::print(formatResults(options, arguments) +
                        formatTime(launch, milliseconds, device));
}

} // namespace

Result<void> runCommand(Words words, Console &console) {
  command::Files files;
  CLAST_TRY_ASSIGN(std::vector<std::string> expanded, command::expandResponseFiles(words, files));
  RunOptions asked({}, console);
  CLAST_TRY(asked.parse(expanded));
  if (console.answer(usage, asked.table))
    return {};
  if (asked.job.inputs.empty())
    return Error{"no input file; 'clast run --help' shows the usage"};

  CLAST_TRY_ASSIGN(OpenDevice opened, openDevice(asked.device));
  Options defaults = optionsFor(*opened.device);
  defaults.interface.argumentInfo = true;
  runtime::addDeclaredFormatFeatures(defaults.device);
  opened.device->describeHost(defaults.interface);
  if (asked.isPast32Bits())
    defaults.arch = Arch::Spir64;
  if (!asked.offset.empty())
    defaults.interface.globalOffset = GlobalOffset::PushConstant;
  RunOptions options(defaults, console);
  CLAST_TRY(options.parse(expanded));
  return run(options, *opened.device, files, console);
}

} // namespace clast::cli
