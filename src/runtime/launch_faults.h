#pragma once

#include "model/launch_status.h"

#include <string>

namespace clast::runtime {

class Kernel;

/// What went wrong while a kernel ran.
struct LaunchFaults {
  /// `status` has the bits of `LaunchFault`, and at least one.
  LaunchFaults(uint32_t status, const Kernel &kernel);

  std::string message;
  /// Otherwise only printed text was lost.
  bool spoilResults;
};

} // namespace clast::runtime
