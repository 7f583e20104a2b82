#include "driver.h"

#include "support/embedded_file.h"

#include <array>

CLAST_EMBEDDED_FILE(gemm_half_module)

namespace bench {
namespace {

template <class T> T deviceInfo(cl_device_id device, cl_device_info name) {
  T value{};
  clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

constexpr std::string_view spirvMagic = "\x03\x02\x23\x07";

using Text = std::array<char, 1024>;

std::string buildLog(cl_program program, cl_device_id device) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.data();
}

} // namespace

void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS)
    throw Failure(std::string(call) + " returned " + std::to_string(status));
}

void Driver::open() {
  context = create("clCreateContext", clCreateContext, clReleaseContext, nullptr, 1, &device,
                   nullptr, nullptr);
  queue = create("clCreateCommandQueue", clCreateCommandQueue, clReleaseCommandQueue, context.get(),
                 device, CL_QUEUE_PROFILING_ENABLE);
}

Shared<cl_program> Driver::build(std::string_view source, const std::string &options) const {
  const char *text = source.data();
  size_t length = source.size();
  Shared<cl_program> program = source.starts_with(spirvMagic)
                                   ? create("clCreateProgramWithIL", clCreateProgramWithIL,
                                            clReleaseProgram, context.get(), text, length)
                                   : create("clCreateProgramWithSource", clCreateProgramWithSource,
                                            clReleaseProgram, context.get(), 1, &text, &length);
  if (clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw Failure("the build failed:\n" + buildLog(program.get(), device));
  return program;
}

bool Driver::hasImages() const { return deviceInfo<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT); }

bool Driver::hasDouble() const {
  return deviceInfo<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
}

/// OpenCL has no query for them. Any other failure of the build is the benchmark's to report.
bool Driver::hasMatrices() const {
  if (!name.starts_with("Clast"))
    return false;
  try {
    return build(gemm_half_module(), "") != nullptr;
  } catch (const Failure &failure) {
    const std::string_view log = failure.what();
    return log.find("which the device lacks") == log.npos &&
           log.find("only these products") == log.npos;
  }
}

std::vector<Driver> findDrivers() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  std::vector<Driver> drivers;
  for (bool gpu : {true, false}) {
    for (cl_platform_id platform : platforms) {
      cl_device_id device = nullptr;
      if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS ||
          ((deviceInfo<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0) != gpu)
        continue;
      Text name{};
      clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
      drivers.push_back({name.data(), deviceInfo<Text>(device, CL_DEVICE_NAME).data(), device});
    }
  }
  return drivers;
}

} // namespace bench
