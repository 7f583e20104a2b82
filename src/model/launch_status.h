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
};

/// The `Private` variable in which a work-item gathers those bits. It is no part of the interface,
/// so a host that does not look for it has nothing to bind.
constexpr std::string_view statusVariableName = "clast.status";

} // namespace clast
