#include "apps/opencl/cached_compile.h"
#include "apps/opencl/entry.h"
#include "apps/opencl/environment.h"
#include "apps/opencl/program.h"
#include "clast/options.h"
#include "runtime/kernel.h"
#include "spirv/parser.h"
#include "support/os/write_signals.h"
#include "support/text.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using Notify = void (*)(cl_program, void *);
using Origin = Program::Origin;

/// The module was checked when its program was created.
bool hasNarrowPointers(std::string_view module) {
  spirv::Words words = *spirv::wordsFromBytes(module);
  auto instructions = spirv::parse(words);
  return std::ranges::any_of(*instructions, [](const spirv::Instruction &instruction) {
    return instruction.opcode == spv::OpMemoryModel && !instruction.operands.empty() &&
           instruction.operands[0] == spv::AddressingModelPhysical32;
  });
}

/// What clBuildProgram, clCompileProgram and clLinkProgram ask for.
struct Job {
  cl_program_binary_type product;
  cl_int invalidOptionsCode;
  cl_int failureCode;
  /// As the application gave them, and as the compiler gets them.
  std::string givenOptions;
  std::string options = givenOptions;
  InputLanguage language = InputLanguage::LlvmIr;
  std::vector<Source> sources;
  std::vector<Source> headers;
  std::map<uint32_t, uint64_t> specConstants;
  /// Argument info is shown only if the options ask for it.
  bool mayHideArgumentInfo = false;
  /// To be linked. Each device takes its own objects of them.
  std::vector<std::shared_ptr<Program>> inputs;

  void addInputOf(const Program &program) {
    bool isIl = program.origin == Origin::Il;
    language = isIl ? InputLanguage::Spirv : InputLanguage::OpenCLC;
    sources.push_back({isIl ? "program.spv" : "program.cl", program.input});
    specConstants = program.specConstants();
    if (isIl && hasNarrowPointers(program.input))
      options += " -arch=spir";
    // Such a module holds the kernels of a whole source file, whichever devices they are meant for.
    if (isIl)
      options += " --skip-failing-kernels";
  }

  void addObject(const ProgramBinary &object) {
    sources.push_back({"object" + std::to_string(sources.size()) + ".bc", object.code});
    options += ' ' + object.linkOptions;
  }
};

Result<Options> optionsFor(const Device &device, const Job &job, const std::string &text) {
  Options defaults = device.compilerOptions();
  CLAST_TRY_ASSIGN(Options options, parseOptions(text, defaults));
  if (!options.targetsVulkan() || options.target > defaults.target)
    return Error{"the device cannot run this --target"};
  if (options.interface.physicalStorageBuffers && !device.adapter().hasDeviceAddresses())
    return Error{"the device has no buffer addresses, which -physical-storage-buffers needs"};
  if (options.language.standard == Standard::CL3_1 && device.version() < openCL31)
    return Error{"OpenCL C 3.1 needs subgroups, which the device lacks"};
  options.inputLanguage = job.language;
  options.outputFormat = job.product == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                             ? OutputFormat::Spirv
                             : OutputFormat::LlvmBitcode;
  options.spirv.specConstants.insert(job.specConstants.begin(), job.specConstants.end());
  return options;
}

/// Changes the options to need fewer descriptors, if a kernel has more than the device allows.
bool saveDescriptors(InterfaceOptions &options, const runtime::Module &module) {
  const Reflection &reflection = module.reflection();
  const runtime::Adapter &adapter = module.device().adapter();
  for (const clast::Kernel &kernel : reflection.kernels) {
    if (runtime::describeInterface(module, kernel))
      continue;
    // An image that may be flat takes two descriptors, and a buffer passed by its address none.
    if (std::ranges::count(kernel.implicitArguments, ArgumentProperty::FlatImageBuffer,
                           &ImplicitArgument::property) != 0)
      return std::exchange(options.flatImages, false);
    if (adapter.hasDeviceAddresses() &&
        std::ranges::count(kernel.arguments, ArgumentKind::StorageBuffer, &Argument::kind) != 0)
      return !std::exchange(options.physicalStorageBuffers, true);
  }
  return false;
}

/// Leaves the binary, the module and the log in `build`.
bool compileInto(Build &build, const Device &device, cl_program_binary_type product,
                 const CompileRequest &request, const std::string &optionText) {
  Compiled compiled = [&] {
    // The compile's process ends with the application's.
    os::ExitGuardPause pause;
    os::NoWriteSignals quiet;
    return compileThroughCache(device.runtime(), request, optionText);
  }();
  build.log = std::move(compiled.log);
  if (!compiled.succeeded)
    return false;
  if (product == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    auto module = loadModule(device, compiled.output);
    if (!module) {
      build.log += "error: " + module.error().message + '\n';
      return false;
    }
    build.module = std::move(*module);
  }
  bool exact = request.options.math.correctlyRoundedDivideSqrt;
  build.binary = {product, std::move(compiled.output),
                  exact ? "-cl-fp32-correctly-rounded-divide-sqrt" : ""};
  if (request.options.arch == Arch::Spir)
    build.binary.linkOptions += " -arch=spir";
  if (request.options.skipFailingKernels)
    build.binary.linkOptions += " --skip-failing-kernels";
  return true;
}

cl_int run(Build &build, const Device &device, Job job, const ProgramBinary *executable) {
  std::string optionText = job.options + ' ' + environment().buildOptions;
  Result<Options> options = optionsFor(device, job, optionText);
  if (!options) {
    build.log = "error: " + options.error().message + '\n';
    return job.invalidOptionsCode;
  }
  // The runtime needs it in any case, to check arguments and to tell which are written.
  bool wantsArgumentInfo = std::exchange(options->interface.argumentInfo, true);
  build.hidesArgumentInfo = job.mayHideArgumentInfo && !wantsArgumentInfo;
  if (executable) {
    auto module = loadModule(device, executable->code);
    build.module = module ? *module : nullptr;
    build.log = module ? "" : "error: " + module.error().message + '\n';
    auto lacksChecks = [](const clast::Kernel &kernel) { return !kernel.checks; };
    if (module && options->checks.any() &&
        std::ranges::any_of(build.module->reflection().kernels, lacksChecks))
      log(LogLevel::Warnings, "warning: a program's binary was built without --check, so it runs "
                              "unchecked; the application may have it from a cache of its own");
    return module ? CL_SUCCESS : CL_INVALID_BINARY;
  }
  CompileRequest request{std::move(job.sources), std::move(job.headers), std::move(*options)};
  bool succeeded = compileInto(build, device, job.product, request, optionText);
  while (build.module && saveDescriptors(request.options.interface, *build.module)) {
    build.module = nullptr;
    succeeded = compileInto(build, device, job.product, request, optionText);
  }
  return succeeded ? CL_SUCCESS : job.failureCode;
}

/// A program that was created from a binary keeps it, whatever happens.
Status buildFor(Program &program, const Device &device, const Build &last, Job job) {
  Build build{.options = job.givenOptions};
  const ProgramBinary *executable = nullptr;
  if (program.origin == Origin::Binary) {
    build.binary = last.binary;
    if (last.binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
      executable = &last.binary;
    else
      job.addObject(last.binary);
  }
  for (const std::shared_ptr<Program> &input : job.inputs)
    job.addObject(input->build(device)->binary);
  cl_int code = CL_OUT_OF_HOST_MEMORY;
  try {
    code = run(build, device, std::move(job), executable);
  } catch (const std::exception &exception) {
    build.log =
        "error: the host lacks memory or other resources: " + std::string(exception.what()) + '\n';
  }
  build.status = code == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  ApiError error{code, build.log};
  program.setBuild(device, std::move(build));
  return code == CL_SUCCESS ? Status() : error;
}

/// A device that fails does not stop the others.
Status perform(Program &program, const Devices &devices, const Job &job, Notify notify,
               void *data) {
  CLAST_TRY_ASSIGN(Program::Builds last, program.beginBuilds(devices));
  Status status;
  for (const Device *device : devices)
    if (Status built = buildFor(program, *device, *last[device], job); status)
      status = built;
  if (notify) {
    os::ExitGuardPause pause;
    notify(program.handle(), data);
  }
  return status;
}

Checked<Devices> checkCall(const Devices &among, cl_uint count, const cl_device_id *handles,
                           Notify notify, const void *data) {
  CLAST_REQUIRE(notify || !data, CL_INVALID_VALUE);
  return chooseDevices(among, count, handles);
}

Status buildProgram(Program &program, cl_uint count, const cl_device_id *handles,
                    const char *options, Notify notify, void *data) {
  CLAST_TRY_ASSIGN(Devices devices, checkCall(program.devices, count, handles, notify, data));
  CLAST_REQUIRE(program.origin != Origin::Link, CL_INVALID_OPERATION);
  Job job{CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE,
          options ? options : ""};
  if (program.origin != Origin::Binary)
    job.addInputOf(program);
  job.mayHideArgumentInfo = program.origin == Origin::Source && options;
  return perform(program, devices, job, notify, data);
}

Status compileProgram(Program &program, cl_uint count, const cl_device_id *handles,
                      const char *options, cl_uint headerCount, const cl_program *headers,
                      const char **headerNames, Notify notify, void *data) {
  CLAST_TRY_ASSIGN(Devices devices, checkCall(program.devices, count, handles, notify, data));
  CLAST_REQUIRE(headerCount == 0 ? !headers && !headerNames : headers && headerNames,
                CL_INVALID_VALUE);
  CLAST_REQUIRE(program.origin == Origin::Source || program.origin == Origin::Il,
                CL_INVALID_OPERATION);
  Job job{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_INVALID_COMPILER_OPTIONS,
          CL_COMPILE_PROGRAM_FAILURE, options ? options : ""};
  job.addInputOf(program);
  for (cl_uint index = 0; index < headerCount; ++index) {
    Program *header = Program::find(headers[index]);
    CLAST_REQUIRE(header, CL_INVALID_PROGRAM);
    CLAST_REQUIRE(headerNames[index], CL_INVALID_VALUE);
    // Of several headers with one name, the first counts.
    if (!std::ranges::count(job.headers, std::string_view(headerNames[index]), &Source::name))
      job.headers.push_back({headerNames[index], header->input});
  }
  return perform(program, devices, job, notify, data);
}

Checked<Job> describeLink(const Context &context, const char *options,
                          std::span<const cl_program> inputs) {
  Job job{CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE,
          options ? options : ""};
  std::vector<std::string_view> words = split(job.givenOptions, " \t\r\n");
  if (std::erase(words, "-create-library") != 0)
    job.product = CL_PROGRAM_BINARY_TYPE_LIBRARY;
  else
    CLAST_REQUIRE(!std::ranges::count(words, "-enable-link-options"), CL_INVALID_LINKER_OPTIONS);
  job.options = join(words, " ");
  for (cl_program handle : inputs) {
    Program *input = Program::find(handle);
    CLAST_REQUIRE(input && input->context.get() == &context, CL_INVALID_PROGRAM);
    job.inputs.push_back(input->shared_from_this());
  }
  return job;
}

/// Leaves out those for which none of the inputs was compiled.
Checked<Devices> devicesToLink(const Devices &devices, const Job &job) {
  Devices linking;
  for (Device *device : devices) {
    size_t objects = std::ranges::count_if(job.inputs, [&](const std::shared_ptr<Program> &input) {
      cl_program_binary_type type = input->build(*device)->binary.type;
      return type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
             type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
    });
    if (objects == 0)
      continue;
    CLAST_REQUIRE(objects == job.inputs.size(), CL_INVALID_OPERATION);
    if (Result<Options> parsed = optionsFor(*device, job, job.options); !parsed)
      return ApiError{CL_INVALID_LINKER_OPTIONS, parsed.error().message};
    linking.push_back(device);
  }
  CLAST_REQUIRE(!linking.empty(), CL_INVALID_OPERATION);
  return linking;
}

/// A link that fails still gives a program, for its log.
Checked<Flawed<std::shared_ptr<Program>>>
linkProgram(Context &context, cl_uint count, const cl_device_id *handles, const char *options,
            cl_uint inputCount, const cl_program *inputs, Notify notify, void *data) {
  CLAST_TRY_ASSIGN(Devices devices, checkCall(context.devices, count, handles, notify, data));
  CLAST_REQUIRE(inputCount != 0 && inputs, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(Job job, describeLink(context, options, {inputs, inputCount}));
  CLAST_TRY_ASSIGN(Devices linking, devicesToLink(devices, job));
  auto program = std::make_shared<Program>(context.shared_from_this(), devices, Origin::Link);
  // The callback needs a valid handle before the caller has one.
  program->retain();
  Status linked = perform(*program, linking, job, notify, data);
  (void)program->release();
  return Flawed{program, linked ? CL_SUCCESS : reportFailure("clLinkProgram", linked.error())};
}

} // namespace

void addBuildEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clBuildProgram, buildProgram);
  CLAST_ENTRY(clCompileProgram, compileProgram);
  CLAST_ENTRY(clLinkProgram, linkProgram);
}

} // namespace clast::opencl
