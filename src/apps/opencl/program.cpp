#include "apps/opencl/program.h"

#include "apps/opencl/entry.h"
#include "spirv/spec_constants.h"
#include "support/text.h"

#include <cstring>

namespace clast::opencl {
namespace {

using NewProgram = Checked<std::shared_ptr<Program>>;
using Origin = Program::Origin;

NewProgram createWithSource(Context &context, cl_uint count, const char **strings,
                            const size_t *lengths) {
  CLAST_REQUIRE(count != 0 && strings, CL_INVALID_VALUE);
  std::string source;
  for (cl_uint index = 0; index < count; ++index) {
    CLAST_REQUIRE(strings[index], CL_INVALID_VALUE);
    std::string_view part = lengths && lengths[index] != 0
                                ? std::string_view(strings[index], lengths[index])
                                : std::string_view(strings[index]);
    // Applications often count the terminator.
    source += part.substr(0, part.find_last_not_of('\0') + 1);
  }
  return std::make_shared<Program>(context.shared_from_this(), Origin::Source, std::move(source));
}

NewProgram createWithIl(Context &context, const void *il, size_t length) {
  CLAST_REQUIRE(il && length != 0, CL_INVALID_VALUE);
  std::string bytes(static_cast<const char *>(il), length);
  Result<spirv::Words> words = spirv::wordsFromBytes(bytes);
  if (!words)
    return ApiError{CL_INVALID_VALUE, words.error().message};
  if (auto instructions = spirv::parse(*words); !instructions)
    return ApiError{CL_INVALID_VALUE, instructions.error().message};
  return std::make_shared<Program>(context.shared_from_this(), Origin::Il, std::move(bytes));
}

Checked<ProgramBinary> readBinary(const Context &context, const unsigned char *bytes, size_t size) {
  CLAST_REQUIRE(bytes && size != 0, CL_INVALID_VALUE);
  Result<ProgramBinary> binary = decodeBinary({reinterpret_cast<const char *>(bytes), size},
                                              context.device.adapter().identity());
  if (!binary)
    return context.report({CL_INVALID_BINARY, binary.error().message});
  return std::move(*binary);
}

NewProgram createWithBinary(Context &context, cl_uint count, const cl_device_id *devices,
                            const size_t *lengths, const unsigned char **binaries,
                            cl_int *statuses) {
  CLAST_REQUIRE(count != 0, CL_INVALID_VALUE);
  CLAST_TRY(context.checkDevices(count, devices));
  CLAST_REQUIRE(lengths && binaries, CL_INVALID_VALUE);
  Checked<ProgramBinary> binary = readBinary(context, binaries[0], lengths[0]);
  if (statuses)
    std::fill_n(statuses, count, binary ? CL_SUCCESS : binary.error().code);
  CLAST_TRY_ASSIGN(ProgramBinary accepted, std::move(binary));
  Build build{.binary = std::move(accepted)};
  // Some applications create kernels from an executable without building it.
  if (build.binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    CLAST_TRY_ASSIGN(build.module, loadModule(context.device, build.binary.code));
  }
  return std::make_shared<Program>(context.shared_from_this(), Origin::Binary, std::string(),
                                   std::move(build));
}

Status setSpecializationConstant(Program &program, cl_uint id, size_t size, const void *value) {
  CLAST_REQUIRE(program.origin == Origin::Il, CL_INVALID_PROGRAM);
  spirv::Words words = *spirv::wordsFromBytes(program.input);
  size_t expected = spirv::specConstantSizes(*spirv::parse(words))[id];
  CLAST_REQUIRE(expected != 0, CL_INVALID_SPEC_ID);
  uint64_t bits = 0;
  CLAST_REQUIRE(value && size == expected && size <= sizeof bits, CL_INVALID_VALUE);
  std::memcpy(&bits, value, size);
  program.setSpecConstant(id, bits);
  return {};
}

std::string binaryOf(const Program &program) {
  std::shared_ptr<const Build> build = program.build();
  if (build->binary.type == CL_PROGRAM_BINARY_TYPE_NONE)
    return {};
  return encodeBinary(build->binary, program.context->device.adapter().identity());
}

Checked<Info> executableInfo(const Program &program, cl_program_info name) {
  std::shared_ptr<runtime::Module> module = program.build()->module;
  CLAST_REQUIRE(module, CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::string_view> names;
  for (const clast::Kernel &kernel : module->reflection().kernels)
    names.emplace_back(kernel.name);
  return name == CL_PROGRAM_NUM_KERNELS ? Info::of<size_t>(names.size())
                                        : Info::text(join(names, ";"));
}

Checked<Info> programInfo(Program &program, cl_program_info name) {
  switch (name) {
  case CL_PROGRAM_REFERENCE_COUNT: return Info::of<cl_uint>(program.referenceCount());
  case CL_PROGRAM_CONTEXT: return Info::of<cl_context>(program.context.get());
  case CL_PROGRAM_NUM_DEVICES: return Info::of<cl_uint>(1);
  case CL_PROGRAM_DEVICES: return Info::of<cl_device_id>(program.context->device.handle());
  case CL_PROGRAM_SOURCE: return Info::text(program.origin == Origin::Source ? program.input : "");
  case CL_PROGRAM_IL: return Info{program.origin == Origin::Il ? program.input : ""};
  case CL_PROGRAM_BINARY_SIZES: return Info::of<size_t>(binaryOf(program).size());
  case CL_PROGRAM_NUM_KERNELS:
  case CL_PROGRAM_KERNEL_NAMES: return executableInfo(program, name);
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return Info::of<cl_bool>(CL_FALSE);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

/// The one query that reads its buffer: that holds pointers to where the binaries go.
Status getProgramInfo(Program &program, cl_program_info name, size_t capacity, void *value,
                      size_t *size) {
  if (name != CL_PROGRAM_BINARIES) {
    CLAST_TRY_ASSIGN(Info info, programInfo(program, name));
    return info.deliver(capacity, value, size);
  }
  char *destination = nullptr;
  if (value && capacity >= sizeof destination)
    destination = *static_cast<char **>(value);
  if (destination)
    binaryOf(program).copy(destination, std::string::npos);
  return Info::of<char *>(destination).deliver(capacity, value, size);
}

Checked<Info> getBuildInfo(Program &program, Device &device, cl_program_build_info name) {
  CLAST_REQUIRE(&device == &program.context->device, CL_INVALID_DEVICE);
  std::shared_ptr<const Build> build = program.build();
  switch (name) {
  case CL_PROGRAM_BUILD_STATUS: return Info::of<cl_build_status>(build->status);
  case CL_PROGRAM_BUILD_OPTIONS: return Info::text(build->options);
  case CL_PROGRAM_BUILD_LOG: return Info::text(build->log);
  case CL_PROGRAM_BINARY_TYPE: return Info::of<cl_program_binary_type>(build->binary.type);
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: {
    bool hasVariables = build->module && build->module->variables();
    return Info::of<size_t>(hasVariables ? build->module->variables()->size() : 0);
  }
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

runtime::Outcome<std::shared_ptr<runtime::Module>> loadModule(const Device &device,
                                                              std::string_view code) {
  Result<spirv::Words> words = spirv::wordsFromBytes(code);
  if (!words)
    return runtime::Failure{runtime::Fault::InvalidModule, words.error().message};
  return runtime::Module::create(device.runtime(), *words, {.regions = true});
}

Program::Program(std::shared_ptr<Context> context, Origin origin, std::string input, Build build)
    : context(std::move(context)), origin(origin), input(std::move(input)),
      current(std::make_shared<Build>(std::move(build))) {}

std::shared_ptr<const Build> Program::build() const {
  std::lock_guard lock(mutex);
  return current;
}

Checked<std::shared_ptr<const Build>> Program::beginBuild() {
  std::lock_guard lock(mutex);
  CLAST_REQUIRE(current->status != CL_BUILD_IN_PROGRESS && kernelCount == 0, CL_INVALID_OPERATION);
  return std::exchange(current, std::make_shared<Build>(Build{CL_BUILD_IN_PROGRESS}));
}

void Program::endBuild(Build build) {
  std::lock_guard lock(mutex);
  current = std::make_shared<Build>(std::move(build));
}

std::map<uint32_t, uint64_t> Program::specConstants() const {
  std::lock_guard lock(mutex);
  return specValues;
}

void Program::setSpecConstant(uint32_t id, uint64_t bits) {
  std::lock_guard lock(mutex);
  specValues[id] = bits;
}

void addProgramEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateProgramWithSource, createWithSource);
  CLAST_ENTRY(clCreateProgramWithIL, createWithIl);
  CLAST_ENTRY(clCreateProgramWithBinary, createWithBinary);
  CLAST_ENTRY(clSetProgramSpecializationConstant, setSpecializationConstant);
  CLAST_ENTRY(clRetainProgram, retainObject<Program>);
  CLAST_ENTRY(clReleaseProgram, releaseObject<Program>);
  CLAST_ENTRY(clGetProgramInfo, getProgramInfo);
  CLAST_ENTRY(clGetProgramBuildInfo, getBuildInfo);
}

} // namespace clast::opencl
