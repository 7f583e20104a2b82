#pragma once

#include <cstdint>
#include <string_view>

namespace clast {

/// What can go wrong in a launch, as the bits of its status word.
enum class LaunchFault : uint32_t {
  Trap = 1,
  /// A pointer led to none of the memory that the launch has. The access was left out.
  StrayAccess = 2,
  LostPrintf = 4,
  /// The Vulkan driver ended a loop before its time.
  CutLoop = 8,
  /// A check of checked mode failed, and left a report.
  FailedCheck = 16,
  /// A cooperative matrix was misaligned, or its subgroup was not full.
  UnfitMatrix = 64,
  /// A call went through a pointer to no function, or to one that was running. A trap follows.
  StrayCall = 128,
};

/// The `Private` variable in which a work-item gathers those bits. It is no part of the interface,
/// so a host that does not look for it has nothing to bind. Its volatile accesses are meant for
/// the status of the whole launch, so that work-items learn of each other's traps.
constexpr std::string_view statusVariableName = "clast.status";

} // namespace clast
