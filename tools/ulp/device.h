#pragma once

#include "samples.h"

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace ulp {

/// An OpenCL device that evaluates expressions. Failures throw std::runtime_error.
class Device {
public:
  /// Takes the first device whose name, or whose platform's name, contains `wanted`.
  Device(const std::string &wanted, std::string buildOptions);

  std::string name() const;
  bool supports(const Format &format) const;
  std::vector<Real> evaluate(const Format &format, const std::string &expression,
                             const std::vector<Sample> &samples) const;

private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

  Owned<cl_kernel> build(const Format &format, const std::string &expression) const;
  Owned<cl_mem> makeBuffer(std::vector<char> bytes) const;

  cl_device_id device;
  Owned<cl_context> context;
  Owned<cl_command_queue> queue;
  std::string buildOptions;
};

} // namespace ulp
