#pragma once

#include "clast/result.h"
#include "support/try.h"

#include <string>
#include <utility>

namespace clast::runtime {

enum class Fault {
  OutOfHostMemory,
  OutOfDeviceMemory,
  DeviceLost,
  /// The request is valid, but past what the device or the module can do.
  Unsupported,
  InvalidModule,
  InvalidArgument,
  InvalidWorkGroupSize,
  InvalidGlobalSize,
};

struct Failure {
  Fault fault = Fault::Unsupported;
  std::string message;
};

template <class T> using Outcome = Result<T, Failure>;
using Status = Outcome<void>;

} // namespace clast::runtime
