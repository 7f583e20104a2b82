#include "support/driver.h"

#include <algorithm>
#include <stdexcept>

namespace clast::test {

void check(cl_int code, const std::string &what) {
  if (code != CL_SUCCESS)
    throw std::runtime_error(what + " failed with error " + std::to_string(code));
}

cl_device_id device() {
  static cl_device_id first = [] {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
    cl_device_id found = nullptr;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &found, nullptr), "finding a device");
    return found;
  }();
  return first;
}

cl_context context() {
  static cl_device_id only = device();
  static Handle<cl_context> shared =
      create(clReleaseContext, clCreateContext, nullptr, 1, &only, nullptr, nullptr);
  return shared;
}

cl_command_queue queue() {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  static Handle<cl_command_queue> shared = create(
      clReleaseCommandQueue, clCreateCommandQueueWithProperties, context(), device(), properties);
  return shared;
}

bool deviceHas(const std::string &feature) {
  cl_device_info list =
      feature.starts_with("cl_") ? CL_DEVICE_EXTENSIONS_WITH_VERSION : CL_DEVICE_OPENCL_C_FEATURES;
  size_t size = 0;
  check(clGetDeviceInfo(device(), list, 0, nullptr, &size));
  std::vector<cl_name_version> names(size / sizeof(cl_name_version));
  check(clGetDeviceInfo(device(), list, size, names.data(), nullptr));
  return std::ranges::any_of(names, [&](const auto &entry) { return entry.name == feature; });
}

bool deviceHasAddresses() { return deviceHas("cl_ext_buffer_device_address"); }

Handle<cl_mem> makeBuffer(const void *data, size_t size) {
  return create(clReleaseMemObject, clCreateBuffer, context(),
                CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, const_cast<void *>(data));
}

Kernel::Kernel(cl_program program, const std::string &name)
    : kernel(create(clReleaseKernel, clCreateKernel, program, name.c_str())) {}

void Kernel::set(size_t size, const void *value) {
  check(clSetKernelArg(kernel, nextIndex, size, value),
        "setting argument " + std::to_string(nextIndex));
  ++nextIndex;
}

cl_int Kernel::enqueue(const Range &range, cl_event *event) const {
  auto orNull = [](const std::vector<size_t> &sizes) {
    return sizes.empty() ? nullptr : sizes.data();
  };
  return clEnqueueNDRangeKernel(queue(), kernel, range.global.size(), orNull(range.offset),
                                range.global.data(), orNull(range.local), 0, nullptr, event);
}

void Kernel::run(const Range &range) const {
  check(enqueue(range), "enqueueing a kernel");
  check(clFinish(queue()), "running a kernel");
  for (const std::function<void()> &step : afterRun)
    step();
}

Handle<cl_program> programFromSource(const std::string &source) {
  const char *text = source.c_str();
  return create(clReleaseProgram, clCreateProgramWithSource, context(), 1, &text, nullptr);
}

std::string buildLog(cl_program program) {
  return infoText(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_LOG);
}

Program::Program(Handle<cl_program> unbuilt, const std::string &options)
    : program(std::move(unbuilt)) {
  cl_int code = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  check(code, buildLog(program) + "the build");
}

Program Program::fromIl(const std::string &spirv, const std::string &options) {
  return Program(
      create(clReleaseProgram, clCreateProgramWithIL, context(), spirv.data(), spirv.size()),
      options);
}

} // namespace clast::test
