#pragma once

#include "clast/result.h"
#include "clast/workarounds.h"
#include "options/workaround_table.h"

#include <optional>

namespace clast::target {

class OptionTable;

/// The id of a row. One that the table lacks does not compile.
class WorkaroundId {
public:
  consteval WorkaroundId(const char *id) {
    for (const Workaround &candidate : table::workarounds)
      if (candidate.id == id)
        found = &candidate;
    if (!found)
      theTableHasNoSuchId();
  }

  const Workaround &row() const { return *found; }

private:
  static void theTableHasNoSuchId() {}

  const Workaround *found = nullptr;
};

bool applies(const Workarounds &workarounds, const Workaround &row);

/// How code asks for a workaround: `applies(options.workarounds, "stop-idle-lanes")`.
inline bool applies(const Workarounds &workarounds, WorkaroundId id) {
  return applies(workarounds, id.row());
}

/// The first two numbers of a driver's description of itself, such as "Name 22.3.6 (LLVM 15.0.6)".
std::optional<DriverVersion> findDriverVersion(std::string_view description);

/// How a driver departs from the defaults. Without a version, it has the faults of all versions.
Workarounds workaroundsFor(uint32_t driverId, std::optional<DriverVersion> version);

/// Fails on an id that the table lacks.
Result<void> checkWorkaroundIds(const Workarounds &workarounds);

void addWorkaroundOptions(OptionTable &options, Workarounds &workarounds);

/// The options that give `workarounds`, each with a space before it.
std::string formatWorkaroundOptions(const Workarounds &workarounds);

} // namespace clast::target
