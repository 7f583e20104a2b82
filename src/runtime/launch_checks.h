#pragma once

#include "model/check_layout.h"
#include "runtime/launch.h"

namespace clast::runtime {

class Stream;

/// The bytes of the shadow that each work-group of a launch takes; 0 if its kernel has none.
uint64_t shadowBytesPerGroup(const Launch &launch);

/// The buffers for the checks of one run of a kernel, and what its reports refer to.
struct LaunchChecks {
  /// The kernel has checks.
  static Outcome<std::shared_ptr<LaunchChecks>> prepare(Stream &stream, const Launch &launch);

  /// The memory that an argument points into.
  struct Extent {
    /// 0 for NULL, for local memory, and where the kernel knows no addresses.
    uint64_t address = 0;
    uint64_t size = 0;
    /// How far into it the argument points.
    uint64_t offset = 0;
    bool isNull = false;
  };

  /// Each is null if the kernel does not take it.
  std::shared_ptr<Buffer> reports, allocations, shadow;
  std::vector<checks::AllocationRow> rows;
  /// By ordinal.
  std::vector<Extent> extents;
  Range range;
  Size3 localSize{};
};

/// What the kernel found, once it has ended, in the form of a compiler's diagnostics.
std::string describeBugs(const LaunchChecks &checks, const Kernel &kernel);

} // namespace clast::runtime
