#pragma once

#include "apps/opencl/newer_api.h"
#include "support/driver.h"

namespace clast::test {

template <class Function> Function extension(const char *name) {
  auto *platform = info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM);
  return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
}

} // namespace clast::test

/// The function of an extension of Khronos: `KHR(clRetainSemaphore)(semaphore)`.
#define KHR(name)                                                                                  \
  [] {                                                                                             \
    using namespace ::clast::opencl;                                                               \
    return ::clast::test::extension<name##KHR_fn>(#name "KHR");                                    \
  }()
