#pragma once

#include "clast/compiler.h"
#include "runtime/device.h"

namespace clast::opencl {

struct Compiled {
  bool succeeded = false;
  std::string output;
  std::string log;
};

/// Compiles, or takes the result from the device's disk cache if nothing that it depends on has
/// changed. `optionText` is for the log.
Compiled compileThroughCache(runtime::Device &device, const CompileRequest &request,
                             std::string_view optionText);

} // namespace clast::opencl
