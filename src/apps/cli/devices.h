#pragma once

#include "runtime/device.h"

#include <memory>
#include <string>

namespace clast::cli {

struct OpenDevice {
  std::unique_ptr<runtime::Instance> instance;
  std::unique_ptr<runtime::Device> device;
};

/// By its number or a part of its name. Empty: the one that CLAST_DEVICE names, or the best.
Result<OpenDevice> openDevice(const std::string &selector);

/// The options that compile for a device.
Options optionsFor(const runtime::Device &device);

/// Drops the runtime's classification of a failure.
template <class T> Result<T> plain(runtime::Outcome<T> &&outcome) {
  if (!outcome)
    return Error{outcome.error().message};
  if constexpr (std::is_void_v<T>)
    return {};
  else
    return std::move(*outcome);
}

} // namespace clast::cli
