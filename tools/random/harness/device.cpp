#include "harness/device.h"

#include "support/try.h"

namespace clast::random {
namespace {

Result<void> check(cl_int status, const std::string &call) {
  if (status != CL_SUCCESS)
    return Error{call + " gave error " + std::to_string(status)};
  return {};
}

template <class Query, class... Keys> std::string bytesOf(Query query, Keys... keys) {
  size_t size = 0;
  query(keys..., 0, nullptr, &size);
  std::string bytes(size, '\0');
  query(keys..., size, bytes.data(), nullptr);
  return bytes;
}

template <class... Arguments> std::string textOf(Arguments... arguments) {
  return bytesOf(arguments...).c_str();
}

std::string nameOf(cl_device_id device) {
  cl_platform_id platform = nullptr;
  clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  return textOf(clGetPlatformInfo, platform, CL_PLATFORM_NAME) + ": " +
         textOf(clGetDeviceInfo, device, CL_DEVICE_NAME);
}

} // namespace

Result<Device> Device::open(const std::string &wanted) {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
      continue;
    std::vector<cl_device_id> devices(count);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    for (cl_device_id id : devices)
      if (nameOf(id).find(wanted) != std::string::npos)
        if (Device device(id); device.queue)
          return device;
  }
  return Error{"no OpenCL device that matches '" + wanted + "' can be opened"};
}

Device::Device(cl_device_id device)
    : device(device),
      context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext),
      queue(clCreateCommandQueueWithProperties(context.get(), device, nullptr, nullptr),
            clReleaseCommandQueue) {}

Description Device::describe() const {
  std::string features = bytesOf(clGetDeviceInfo, device, CL_DEVICE_OPENCL_C_FEATURES) +
                         textOf(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  auto has = [&](const char *name) { return features.find(name) != std::string::npos; };
  std::string name = nameOf(device);
  return {name,
          name.starts_with("Clast"),
          {has("cl_khr_fp64"), has("__opencl_c_generic_address_space"),
           has("__opencl_c_program_scope_global_variables")}};
}

Result<Device::Handle<cl_program>> Device::build(const Launch &launch) {
  cl_int status = CL_SUCCESS;
  const char *code = launch.code.c_str();
  Handle<cl_program> program(
      launch.isSpirv ? clCreateProgramWithIL(context.get(), code, launch.code.size(), &status)
                     : clCreateProgramWithSource(context.get(), 1, &code, nullptr, &status),
      clReleaseProgram);
  CLAST_TRY(check(status, "creating the program"));
  if (clBuildProgram(program.get(), 1, &device, launch.options.c_str(), nullptr, nullptr))
    return Error{"the build failed\n" +
                 textOf(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG)};
  return program;
}

Result<std::vector<Device::Handle<cl_mem>>> Device::setArguments(cl_kernel kernel,
                                                                 const Launch &launch) {
  using enum Argument::Kind;
  std::vector<Handle<cl_mem>> buffers;
  for (Argument argument : launch.arguments) {
    cl_uint index = buffers.size();
    size_t size = argument.bytes.size();
    cl_int status = CL_SUCCESS;
    cl_mem buffer = nullptr;
    if (argument.kind == Buffer || argument.kind == Scratch)
      buffer =
          clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, size, argument.bytes.data(), &status);
    buffers.emplace_back(buffer, clReleaseMemObject);
    CLAST_TRY(check(status, "clCreateBuffer"));
    if (argument.kind == Alias)
      buffer = buffers[argument.original].get();
    status = argument.kind == Value   ? clSetKernelArg(kernel, index, size, argument.bytes.data())
             : argument.kind == Local ? clSetKernelArg(kernel, index, size, nullptr)
                                      : clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer);
    CLAST_TRY(check(status, "clSetKernelArg"));
  }
  return buffers;
}

Result<Buffers> Device::run(const Launch &launch) {
  Handle<cl_program> program = CLAST_TRY(build(launch));
  cl_int status = CL_SUCCESS;
  Handle<cl_kernel> kernel(clCreateKernel(program.get(), kernelName, &status), clReleaseKernel);
  CLAST_TRY(check(status, "clCreateKernel"));
  std::vector<Handle<cl_mem>> buffers = CLAST_TRY(setArguments(kernel.get(), launch));
  size_t local = launch.groupSize;
  size_t global = local * launch.groupCount;
  CLAST_TRY(check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &global, &local, 0,
                                         nullptr, nullptr),
                  "clEnqueueNDRangeKernel"));
  Buffers contents(buffers.size());
  for (size_t index = 0; index < buffers.size(); ++index) {
    if (launch.arguments[index].kind != Argument::Kind::Buffer)
      continue;
    contents[index].resize(launch.arguments[index].bytes.size());
    CLAST_TRY(check(clEnqueueReadBuffer(queue.get(), buffers[index].get(), CL_TRUE, 0,
                                        contents[index].size(), contents[index].data(), 0, nullptr,
                                        nullptr),
                    "clEnqueueReadBuffer"));
  }
  return contents;
}

} // namespace clast::random
