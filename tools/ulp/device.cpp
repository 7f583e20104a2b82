#include "device.h"

#include <cstring>
#include <stdexcept>

namespace ulp {
namespace {

void check(cl_int status, const std::string &what) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(what + " failed with OpenCL error " + std::to_string(status));
}

template <class Query, class... Keys> std::string text(Query query, Keys... keys) {
  size_t size = 0;
  check(query(keys..., 0, nullptr, &size), "a query");
  std::string result(size, '\0');
  check(query(keys..., size, result.data(), nullptr), "a query");
  return result.substr(0, result.find('\0'));
}

cl_device_id findDevice(const std::string &wanted) {
  constexpr cl_uint most = 16;
  cl_platform_id platforms[most] = {};
  clGetPlatformIDs(most, platforms, nullptr);
  for (cl_platform_id platform : platforms) {
    cl_device_id devices[most] = {};
    if (platform)
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, most, devices, nullptr);
    for (cl_device_id device : devices)
      if (device && (text(clGetPlatformInfo, platform, CL_PLATFORM_NAME) + " " +
                     text(clGetDeviceInfo, device, CL_DEVICE_NAME))
                            .find(wanted) != std::string::npos)
        return device;
  }
  throw std::runtime_error("no OpenCL device matches '" + wanted + "'");
}

constexpr const char *kernelSource = R"(
#pragma OPENCL FP_CONTRACT OFF
kernel void evaluate(global T *results, global const T *operands, global const int *integers) {
  size_t id = get_global_id(0);
  T x = operands[3 * id], y = operands[3 * id + 1], z = operands[3 * id + 2], t;
  int n = integers[id], i;
  results[id] = EXPRESSION;
})";

template <class T> void append(std::vector<char> &bytes, T value, size_t size) {
  bytes.resize(bytes.size() + size);
  std::memcpy(&bytes[bytes.size() - size], &value, size);
}

} // namespace

Device::Device(const std::string &wanted, std::string buildOptions)
    : device(findDevice(wanted)),
      context(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext),
      queue(clCreateCommandQueue(context.get(), device, 0, nullptr), clReleaseCommandQueue),
      buildOptions(std::move(buildOptions)) {
  if (!queue)
    throw std::runtime_error("cannot open " + name());
}

std::string Device::name() const { return text(clGetDeviceInfo, device, CL_DEVICE_NAME); }

bool Device::supports(const Format &format) const {
  return text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).find(format.extension) !=
         std::string::npos;
}

Device::Owned<cl_kernel> Device::build(const Format &format, const std::string &expression) const {
  std::string source =
      "#define T " + std::string(format.name) + "\n#define EXPRESSION " + expression;
  if (*format.extension)
    source += "\n#pragma OPENCL EXTENSION " + std::string(format.extension) + " : enable";
  source += kernelSource;

  const char *lines = source.c_str();
  cl_int status = CL_SUCCESS;
  const Owned<cl_program> program(
      clCreateProgramWithSource(context.get(), 1, &lines, nullptr, &status), clReleaseProgram);
  check(status, "creating a program");
  if (clBuildProgram(program.get(), 1, &device, buildOptions.c_str(), nullptr, nullptr))
    throw std::runtime_error(
        "cannot build " + expression + ":\n" +
        text(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG));
  Owned<cl_kernel> kernel(clCreateKernel(program.get(), "evaluate", &status), clReleaseKernel);
  check(status, "creating a kernel");
  return kernel;
}

Device::Owned<cl_mem> Device::makeBuffer(std::vector<char> bytes) const {
  cl_int status = CL_SUCCESS;
  Owned<cl_mem> buffer(
      clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status),
      clReleaseMemObject);
  check(status, "creating a buffer");
  return buffer;
}

std::vector<Real> Device::evaluate(const Format &format, const std::string &expression,
                                   const std::vector<Sample> &samples) const {
  // Zeros fill the range up to a size that has good work-groups.
  const size_t count = (samples.size() + 63) / 64 * 64;
  std::vector<char> bytes(count * format.bytes);
  std::vector<char> operands;
  std::vector<char> integers;
  for (size_t index = 0; index < count; ++index) {
    const Sample sample = index < samples.size() ? samples[index] : Sample();
    for (const Real operand : {sample.x, sample.y, sample.z})
      append(operands, format.encode(operand), format.bytes);
    append(integers, sample.n, sizeof sample.n);
  }

  const Owned<cl_kernel> kernel = build(format, expression);
  const Owned<cl_mem> buffers[] = {makeBuffer(bytes), makeBuffer(std::move(operands)),
                                   makeBuffer(std::move(integers))};
  for (cl_uint index = 0; index < std::size(buffers); ++index) {
    cl_mem buffer = buffers[index].get();
    check(clSetKernelArg(kernel.get(), index, sizeof(cl_mem), static_cast<const void *>(&buffer)),
          "setting an argument");
  }
  check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &count, nullptr, 0, nullptr,
                               nullptr),
        "running " + expression);
  check(clEnqueueReadBuffer(queue.get(), buffers[0].get(), CL_TRUE, 0, bytes.size(), bytes.data(),
                            0, nullptr, nullptr),
        "reading the results");

  std::vector<Real> results;
  for (size_t index = 0; index < samples.size(); ++index) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[index * format.bytes], format.bytes);
    results.push_back(format.decode(bits));
  }
  return results;
}

} // namespace ulp
