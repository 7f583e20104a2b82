#include "apps/opencl/program.h"

#include "apps/opencl/entry.h"
#include "spirv/spec_constants.h"
#include "support/text.h"

#include <algorithm>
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
  return std::make_shared<Program>(context.shared_from_this(), context.devices, Origin::Source,
                                   std::move(source));
}

NewProgram createWithIl(Context &context, const void *il, size_t length) {
  CLAST_REQUIRE(il && length != 0, CL_INVALID_VALUE);
  std::string bytes(static_cast<const char *>(il), length);
  Result<spirv::Words> words = spirv::wordsFromBytes(bytes);
  if (!words)
    return ApiError{CL_INVALID_VALUE, words.error().message};
  if (auto instructions = spirv::parse(*words); !instructions)
    return ApiError{CL_INVALID_VALUE, instructions.error().message};
  return std::make_shared<Program>(context.shared_from_this(), context.devices, Origin::Il,
                                   std::move(bytes));
}

Checked<Build> readBinary(const Context &context, const Device &device, const unsigned char *bytes,
                          size_t size) {
  CLAST_REQUIRE(bytes && size != 0, CL_INVALID_VALUE);
  Result<ProgramBinary> binary =
      decodeBinary({reinterpret_cast<const char *>(bytes), size}, device.adapter().identity());
  if (!binary)
    return context.report({CL_INVALID_BINARY, binary.error().message});
  Build build{.binary = std::move(*binary)};
  // Some applications create kernels from an executable without building it.
  if (build.binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    CLAST_TRY_ASSIGN(build.module, loadModule(device, build.binary.code));
  }
  return build;
}

NewProgram createWithBinary(Context &context, cl_uint count, const cl_device_id *handles,
                            const size_t *lengths, const unsigned char **binaries,
                            cl_int *statuses) {
  CLAST_REQUIRE(count != 0, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(Devices devices, chooseDevices(context.devices, count, handles));
  CLAST_REQUIRE(lengths && binaries, CL_INVALID_VALUE);
  auto program = std::make_shared<Program>(context.shared_from_this(), devices, Origin::Binary);
  Status status;
  for (cl_uint index = 0; index < count; ++index) {
    const Device &device = *Device::find(handles[index]);
    Checked<Build> build = readBinary(context, device, binaries[index], lengths[index]);
    if (statuses)
      statuses[index] = build ? CL_SUCCESS : build.error().code;
    if (build)
      program->setBuild(device, std::move(*build));
    else
      status = build.error();
  }
  CLAST_TRY(std::move(status));
  return program;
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

std::string binaryOf(const Program &program, const Device &device) {
  std::shared_ptr<const Build> build = program.build(device);
  if (build->binary.type == CL_PROGRAM_BINARY_TYPE_NONE)
    return {};
  return encodeBinary(build->binary, device.adapter().identity());
}

Info binarySizes(const Program &program) {
  std::vector<size_t> sizes;
  sizes.reserve(program.devices.size());
  for (const Device *device : program.devices)
    sizes.push_back(binaryOf(program, *device).size());
  return Info::array(sizes);
}

Checked<Info> executableInfo(const Program &program, cl_program_info name) {
  CLAST_TRY_ASSIGN(auto names, program.kernelNames());
  return name == CL_PROGRAM_NUM_KERNELS ? Info::of<size_t>(names.size())
                                        : Info::text(join(names, ";"));
}

Checked<Info> programInfo(Program &program, cl_program_info name) {
  switch (name) {
  case CL_PROGRAM_REFERENCE_COUNT: return Info::of<cl_uint>(program.referenceCount());
  case CL_PROGRAM_CONTEXT: return Info::of<cl_context>(program.context.get());
  case CL_PROGRAM_NUM_DEVICES: return Info::of<cl_uint>(program.devices.size());
  case CL_PROGRAM_DEVICES: return handlesOf(program.devices);
  case CL_PROGRAM_SOURCE: return Info::text(program.origin == Origin::Source ? program.input : "");
  case CL_PROGRAM_IL: return Info{program.origin == Origin::Il ? program.input : ""};
  case CL_PROGRAM_BINARY_SIZES: return binarySizes(program);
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
  std::vector<char *> destinations(program.devices.size());
  if (value && capacity >= std::span(destinations).size_bytes())
    std::copy_n(static_cast<char **>(value), destinations.size(), destinations.begin());
  for (size_t index = 0; index < destinations.size(); ++index)
    if (destinations[index])
      binaryOf(program, *program.devices[index]).copy(destinations[index], std::string::npos);
  return Info::array(destinations).deliver(capacity, value, size);
}

Checked<Info> getBuildInfo(Program &program, Device &device, cl_program_build_info name) {
  CLAST_REQUIRE(std::ranges::count(program.context->devices, &device), CL_INVALID_DEVICE);
  std::shared_ptr<const Build> build = program.build(device);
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

Program::Program(std::shared_ptr<Context> context, Devices devices, Origin origin,
                 std::string input)
    : context(std::move(context)), devices(std::move(devices)), origin(origin),
      input(std::move(input)) {
  for (const Device *device : this->context->devices)
    builds[device] = std::make_shared<Build>();
}

std::shared_ptr<const Build> Program::build(const Device &device) const {
  std::lock_guard lock(mutex);
  return builds.at(&device);
}

Checked<Program::Builds> Program::beginBuilds(const Devices &chosen) {
  std::lock_guard lock(mutex);
  CLAST_REQUIRE(kernelCount == 0, CL_INVALID_OPERATION);
  for (const Device *device : chosen)
    CLAST_REQUIRE(builds[device]->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
  Builds last = builds;
  for (const Device *device : chosen)
    builds[device] = std::make_shared<Build>(Build{CL_BUILD_IN_PROGRESS});
  return last;
}

void Program::setBuild(const Device &device, Build build) {
  std::lock_guard lock(mutex);
  builds[&device] = std::make_shared<Build>(std::move(build));
}

Checked<std::vector<std::string>> Program::kernelNames() const {
  std::vector<std::string> names;
  std::set<std::string> seen;
  bool isBuilt = false;
  for (const Device *device : devices) {
    std::shared_ptr<runtime::Module> module = build(*device)->module;
    if (!module)
      continue;
    isBuilt = true;
    for (const clast::Kernel &kernel : module->reflection().kernels)
      if (seen.insert(kernel.name).second)
        names.push_back(kernel.name);
  }
  CLAST_REQUIRE(isBuilt, CL_INVALID_PROGRAM_EXECUTABLE);
  return names;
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
