#include "apps/opencl/kernel.h"

#include "apps/opencl/environment.h"
#include "options/workarounds.h"
#include "runtime/local_sizes.h"
#include "runtime/subgroup_size.h"
#include "support/text.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using NewKernel = Checked<std::shared_ptr<Kernel>>;

/// The build succeeded, so the application has hardly read its log.
void tellIfLeftOut(const Program &program, const Build &build, const std::string &name) {
  for (std::string_view line : split(build.log, "\n"))
    if (line.find("kernel '" + name + "' is left out") != line.npos)
      log(LogLevel::Warnings,
          program.context->report({CL_INVALID_KERNEL_NAME, std::string(line)}).message);
}

Checked<std::shared_ptr<runtime::Kernel>> findCode(const Program &program, const Build &build,
                                                   const char *name) {
  auto code = build.module->kernel(name);
  if (!code && code.error().fault == runtime::Fault::InvalidArgument) {
    tellIfLeftOut(program, build, name);
    return ApiError{CL_INVALID_KERNEL_NAME, code.error().message};
  }
  if (!code)
    return program.context->report(toApiError(code.error()));
  return *code;
}

bool haveSameArguments(const runtime::Kernel &first, const runtime::Kernel &second) {
  auto shape = [](const Argument &argument) {
    const runtime::ValueClass kind = runtime::valueClassOf(argument.kind);
    return std::pair(kind, kind == runtime::ValueClass::Bytes ? argument.size : 0);
  };
  return std::ranges::equal(first.reflection().arguments, second.reflection().arguments, {}, shape,
                            shape);
}

NewKernel createKernel(Program &program, const char *name) {
  ApiError failure{CL_INVALID_PROGRAM_EXECUTABLE};
  Kernel::Code all;
  for (const Device *device : program.devices) {
    std::shared_ptr<const Build> build = program.build(*device);
    if (!build->module)
      continue;
    CLAST_REQUIRE(name, CL_INVALID_VALUE);
    auto code = findCode(program, *build, name);
    if (!code) {
      failure = code.error();
      continue;
    }
    CLAST_REQUIRE(all.empty() || haveSameArguments(**code, *all.begin()->second),
                  CL_INVALID_KERNEL_DEFINITION);
    all[device] = *code;
  }
  if (all.empty())
    return failure;
  return std::make_shared<Kernel>(program.shared_from_this(), std::move(all));
}

Status createKernelsInProgram(Program &program, cl_uint capacity, cl_kernel *handles,
                              cl_uint *count) {
  CLAST_TRY_ASSIGN(auto all, program.kernelNames());
  if (handles) {
    CLAST_REQUIRE(capacity >= all.size(), CL_INVALID_VALUE);
    std::vector<std::shared_ptr<Kernel>> kernels;
    kernels.reserve(all.size());
    for (const std::string &name : all) {
      CLAST_TRY_ASSIGN(std::shared_ptr<Kernel> created, createKernel(program, name.c_str()));
      kernels.push_back(std::move(created));
    }
    for (const std::shared_ptr<Kernel> &kernel : kernels)
      *handles++ = kernel->retain();
  }
  if (count)
    *count = all.size();
  return {};
}

NewKernel cloneKernel(Kernel &kernel) { return kernel.clone(); }

Checked<Info> getKernelInfo(Kernel &kernel, cl_kernel_info name) {
  switch (name) {
  case CL_KERNEL_FUNCTION_NAME: return Info::text(kernel.reflection().name);
  case CL_KERNEL_NUM_ARGS: return Info::of<cl_uint>(kernel.arguments.size());
  case CL_KERNEL_REFERENCE_COUNT: return Info::of<cl_uint>(kernel.referenceCount());
  case CL_KERNEL_CONTEXT: return Info::of<cl_context>(kernel.program->context.get());
  case CL_KERNEL_PROGRAM: return Info::of<cl_program>(kernel.program.get());
  case CL_KERNEL_ATTRIBUTES: return Info::text(kernel.reflection().attributes);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Checked<Info> getArgumentInfo(Kernel &kernel, cl_uint index, cl_kernel_arg_info name) {
  CLAST_REQUIRE(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  const Argument &argument = kernel.reflection().arguments[index];
  CLAST_REQUIRE(argument.info &&
                    !kernel.program->build(*kernel.code.begin()->first)->hidesArgumentInfo,
                CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  switch (name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return Info::of<cl_uint>(argument.info->addressQualifier);
  case CL_KERNEL_ARG_ACCESS_QUALIFIER: return Info::of<cl_uint>(argument.info->accessQualifier);
  case CL_KERNEL_ARG_TYPE_NAME: return Info::text(argument.info->typeName);
  case CL_KERNEL_ARG_TYPE_QUALIFIER: return Info::of<cl_bitfield>(argument.info->typeQualifier);
  case CL_KERNEL_ARG_NAME: return Info::text(argument.name);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

/// A kernel as one device has it.
struct KernelOnDevice {
  const Device &device;
  const runtime::Adapter &adapter;
  const clast::Kernel &about;
};

Checked<KernelOnDevice> onDevice(const Kernel &kernel, cl_device_id given) {
  CLAST_REQUIRE(given || kernel.code.size() == 1, CL_INVALID_DEVICE);
  auto found = given ? kernel.code.find(Device::find(given)) : kernel.code.begin();
  CLAST_REQUIRE(found != kernel.code.end(), CL_INVALID_DEVICE);
  return KernelOnDevice{*found->first, found->first->adapter(), found->second->reflection()};
}

size_t maxGroupSize(const KernelOnDevice &kernel) {
  const auto &[device, adapter, about] = kernel;
  size_t limit = runtime::largestWorkGroup(about, adapter);
  if (about.requiredWorkGroupSize)
    return std::min(limit, runtime::volumeOf(*about.requiredWorkGroupSize));
  // Programs take this for the size to use. A launch may still have larger groups.
  const bool sharesMemory =
      about.localMemorySize != 0 ||
      std::ranges::count(about.arguments, ArgumentKind::Local, &Argument::kind) != 0;
  return sharesMemory && target::applies(adapter.workarounds, "suggest-small-groups")
             ? runtime::preferredWorkGroup(about, adapter)
             : limit;
}

Checked<Info> getWorkGroupInfo(Kernel &kernel, cl_device_id given, cl_kernel_work_group_info name) {
  CLAST_TRY_ASSIGN(KernelOnDevice placed, onDevice(kernel, given));
  const auto &[device, adapter, about] = placed;
  switch (name) {
  case CL_KERNEL_WORK_GROUP_SIZE: return Info::of<size_t>(maxGroupSize(placed));
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: {
    runtime::Size3 size = about.requiredWorkGroupSize.value_or(runtime::Size3{});
    return Info::array(std::array<size_t, 3>{size[0], size[1], size[2]});
  }
  case CL_KERNEL_LOCAL_MEM_SIZE: {
    std::vector<runtime::ArgumentValue> values;
    values.reserve(kernel.arguments.size());
    for (const KernelArgument &argument : kernel.arguments)
      values.push_back(argument.value);
    return Info::of<cl_ulong>(runtime::localMemoryUse(about, values));
  }
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return Info::of<size_t>(runtime::subgroupSizeOf(about, adapter));
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
  case CL_KERNEL_PRIVATE_MEM_SIZE: return Info::of<cl_ulong>(about.privateMemorySize);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

/// The sizes of a work-group of `count` subgroups, or zeros if the kernel can have none.
Checked<Info> localSizeForSubgroups(const KernelOnDevice &kernel, size_t count, size_t dimensions) {
  CLAST_REQUIRE(dimensions >= 1 && dimensions <= 3, CL_INVALID_VALUE);
  size_t width = runtime::subgroupSizeOf(kernel.about, kernel.adapter);
  size_t most = runtime::roundUp(maxGroupSize(kernel), width) / width;
  const auto &required = kernel.about.requiredWorkGroupSize;
  std::array<size_t, 3> size{};
  if (required && count == most)
    size = {(*required)[0], (*required)[1], (*required)[2]};
  else if (!required && count != 0 && count <= most)
    size = {count * width, 1, 1};
  return Info::array(std::span(size).first(dimensions));
}

Checked<Info> subgroupInfo(const KernelOnDevice &kernel, cl_kernel_sub_group_info name,
                           std::span<const size_t> input, size_t capacity) {
  size_t width = runtime::subgroupSizeOf(kernel.about, kernel.adapter);
  auto subgroupsIn = [&](size_t items) { return Info::of<size_t>((items + width - 1) / width); };
  size_t items = 1;
  for (size_t size : input)
    items *= size;
  switch (name) {
  case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
  case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    CLAST_REQUIRE(!input.empty() && input.size() <= 3, CL_INVALID_VALUE);
    return name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE ? subgroupsIn(items)
                                                         : Info::of<size_t>(width);
  case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
    CLAST_REQUIRE(input.size() == 1, CL_INVALID_VALUE);
    return localSizeForSubgroups(kernel, input[0], capacity == 0 ? 3 : capacity / sizeof(size_t));
  case CL_KERNEL_MAX_NUM_SUB_GROUPS: return subgroupsIn(maxGroupSize(kernel));
  case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
    return Info::of<size_t>(runtime::requiredSubgroupSize(kernel.about));
  case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return Info::of<size_t>(0);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Checked<Info> getSubgroupInfo(Kernel &kernel, cl_device_id given, cl_kernel_sub_group_info name,
                              size_t inputSize, const void *input, size_t capacity) {
  CLAST_TRY_ASSIGN(KernelOnDevice placed, onDevice(kernel, given));
  CLAST_REQUIRE(placed.device.has("__opencl_c_subgroups"), CL_INVALID_OPERATION);
  size_t count = input && inputSize % sizeof(size_t) == 0 ? inputSize / sizeof(size_t) : 0;
  return subgroupInfo(placed, name, {static_cast<const size_t *>(input), count}, capacity);
}

} // namespace

Kernel::Kernel(std::shared_ptr<Program> program, Code code)
    : program(std::move(program)), code(std::move(code)), arguments(reflection().arguments.size()) {
  ++this->program->kernelCount;
}

Kernel::~Kernel() { --program->kernelCount; }

std::shared_ptr<Kernel> Kernel::clone() const {
  auto copy = std::make_shared<Kernel>(program, code);
  copy->arguments = arguments;
  return copy;
}

Checked<std::shared_ptr<runtime::Kernel>> Kernel::codeFor(const Device &device) const {
  auto found = code.find(&device);
  if (found == code.end())
    return ApiError{CL_INVALID_PROGRAM_EXECUTABLE,
                    "kernel " + inQuotes(reflection().name) + " was not built for this device"};
  return found->second;
}

void addKernelEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateKernel, createKernel);
  CLAST_ENTRY(clCreateKernelsInProgram, createKernelsInProgram);
  CLAST_ENTRY(clCloneKernel, cloneKernel);
  CLAST_ENTRY(clRetainKernel, retainObject<Kernel>);
  CLAST_ENTRY(clReleaseKernel, releaseObject<Kernel>);
  CLAST_ENTRY(clGetKernelInfo, getKernelInfo);
  CLAST_ENTRY(clGetKernelArgInfo, getArgumentInfo);
  CLAST_ENTRY(clGetKernelWorkGroupInfo, getWorkGroupInfo);
  CLAST_ENTRY(clGetKernelSubGroupInfo, getSubgroupInfo);
  CLAST_ENTRY(clGetKernelSubGroupInfoKHR, getSubgroupInfo);
}

} // namespace clast::opencl
