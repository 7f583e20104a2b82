#pragma once

#include "clast/result.h"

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

template <class T, class E> T takeValue(Result<T, E> &result) { return std::move(*result); }
template <class E> void takeValue(Result<void, E> &) {}

} // namespace clast::runtime

/// The value of a `Result`. If it has none, the enclosing function returns its error.
#define CLAST_TRY(...)                                                                             \
  ({                                                                                               \
    auto tried = (__VA_ARGS__);                                                                    \
    if (!tried)                                                                                    \
      return tried.error();                                                                        \
    ::clast::runtime::takeValue(tried);                                                            \
  })
