#pragma once

#include "model/launch_status.h"

#include <string>

namespace clast::runtime {

class Kernel;
struct LaunchChecks;

/// What went wrong while a kernel ran.
struct LaunchFaults {
  /// `status` has the bits of `LaunchFault`, and at least one. `checks` may be null.
  LaunchFaults(uint32_t status, const Kernel &kernel, const LaunchChecks *checks);

  std::string message;
  /// Otherwise only printed text was lost.
  bool spoilResults;
};

} // namespace clast::runtime
