#pragma once

#include "support/os/write_signals.h"

#include <cfenv>

namespace clast::runtime {

/// Surrounds a call in which a Vulkan driver compiles or starts threads.
///
/// It sets aside the application's rounding, flushing and trapping modes. A software device's
/// threads would inherit them for every kernel, a driver would fold constants under them, and the
/// cache would keep the results.
class DriverEnvironment {
public:
  DriverEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  DriverEnvironment(const DriverEnvironment &) = delete;
  ~DriverEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
  /// Drivers write caches of their own.
  os::NoWriteSignals quiet;
};

} // namespace clast::runtime
