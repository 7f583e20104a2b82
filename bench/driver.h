#pragma once

#include <CL/cl.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Ends one benchmark on one driver: an OpenCL error, or a wrong result.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

void check(cl_int status, const char *call);

template <class Handle> using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls one of OpenCL's `clCreate` functions, whose last parameter takes the status.
template <class Create, class Handle, class... Arguments>
Shared<Handle> create(const char *call, Create make, cl_int (*release)(Handle),
                      Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Handle handle = make(arguments..., &status);
  check(status, call);
  return {handle, release};
}

/// An OpenCL platform and its first device.
struct Driver {
  std::string name;
  std::string deviceName;
  cl_device_id device = nullptr;
  Shared<cl_context> context;
  Shared<cl_command_queue> queue;

  /// Makes the context, and a queue with profiling.
  void open();
  /// `source` is OpenCL C or SPIR-V.
  Shared<cl_program> build(std::string_view source, const std::string &options) const;
  bool hasImages() const;
  bool hasDouble() const;
  /// Whether it takes the cooperative matrices of `gemm_half`.
  bool hasMatrices() const;
};

/// Every platform with a device that the ICD loader finds, GPUs first.
std::vector<Driver> findDrivers();

} // namespace bench
