#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// What a row of the table in `workaround_table.h` consists of.
namespace clast::target {

struct Driver {
  std::string_view name;
  /// Its VkDriverId.
  uint32_t id;
};

/// The major and the minor number.
using DriverVersion = std::array<uint32_t, 2>;

/// The versions of a driver from `first` up to, and without, `end`.
struct Releases {
  static constexpr DriverVersion oldest{0, 0};
  static constexpr DriverVersion neverMended{UINT32_MAX, 0};

  const Driver *driver = nullptr;
  DriverVersion first = oldest;
  DriverVersion end = neverMended;
  /// A version in which the fault was found, if the driver tells its version.
  DriverVersion seenIn = oldest;
};

enum class WorkaroundDefault : uint8_t {
  // The compiler's. Each has an option, named like its id.
  /// On only in a compile for a driver with the fault.
  Off,
  /// On unless the compile is for a driver without the fault, as a stored module may run anywhere.
  On,
  /// On for every device, since it costs next to nothing.
  Always,

  /// The runtime's, on a driver with the fault.
  Runtime,
  /// The only way in which the code does the job, so there is nothing to switch.
  BuiltIn,
};

struct Workaround {
  std::string_view id;
  WorkaroundDefault byDefault;
  /// Those with the fault. None: no driver that is tested has it.
  std::array<Releases, 2> drivers;
  /// A file in `tests/` that fails on those drivers without the workaround.
  std::string_view reproducer;
  std::string_view fault;
  /// What Clast does about it. This is also the option's help.
  std::string_view answer;

  constexpr bool hasOption() const { return byDefault < WorkaroundDefault::Runtime; }
};

} // namespace clast::target
