#include "driver.h"

#include <array>

namespace bench {
namespace {

template <class T> T deviceInfo(cl_device_id device, cl_device_info name) {
  T value{};
  clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
  return value;
}

using Text = std::array<char, 1024>;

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

bool Driver::hasImages() const { return deviceInfo<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT); }

bool Driver::hasDouble() const {
  return deviceInfo<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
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
