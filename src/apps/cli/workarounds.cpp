#include "options/workarounds.h"

#include "apps/cli/commands.h"
#include "apps/cli/devices.h"
#include "support/text.h"

#include <algorithm>

namespace clast::cli {
namespace {

using target::Releases;
using target::Workaround;

constexpr std::string_view usage =
    R"(Lists the faults of Vulkan drivers that Clast avoids, or those that apply to one device.

Usage: clast workarounds [-v] [--device=N | --driver=NAME[:VERSION]]

  off        only in a compile for a driver with the fault; --ID turns it on
  on         unless the compile is for a driver without the fault; --ID=false turns it off
  always     for every device; --ID=false turns it off
  runtime    in 'clast run' and the OpenCL driver, on a driver with the fault
  built-in   for every device, with no option
)";

std::string_view nameOf(target::WorkaroundDefault byDefault) {
  constexpr std::string_view names[] = {"off", "on", "always", "runtime", "built-in"};
  return names[static_cast<size_t>(byDefault)];
}

std::string format(target::DriverVersion version) {
  return std::to_string(version[0]) + '.' + std::to_string(version[1]);
}

std::string formatDrivers(const Workaround &row, bool verbose) {
  std::vector<std::string> parts;
  for (const Releases &releases : row.drivers) {
    if (!releases.driver)
      continue;
    std::string &part = parts.emplace_back(releases.driver->name);
    if (releases.first != Releases::oldest)
      part += " >= " + format(releases.first);
    if (releases.end != Releases::neverMended)
      part += " < " + format(releases.end);
    if (verbose && releases.seenIn != Releases::oldest)
      part += " (seen in " + format(releases.seenIn) + ')';
  }
  return parts.empty() ? "-" : join(parts, ", ");
}

std::string formatLine(std::string_view id, std::string_view byDefault, std::string_view drivers,
                       std::string_view reproducer) {
  auto pad = [](std::string_view text, size_t width) {
    return std::string(text).append(std::max(width, text.size() + 2) - text.size(), ' ');
  };
  return pad(id, 30) + pad(byDefault, 10) + pad(drivers, 30) + std::string(reproducer) + '\n';
}

std::string formatRow(const Workaround &row, bool verbose) {
  std::string line = formatLine(row.id, nameOf(row.byDefault), formatDrivers(row, verbose),
                                "tests/" + std::string(row.reproducer));
  if (verbose)
    line.append("  Fault: ").append(row.fault).append("\n  Answer: ").append(row.answer) += '\n';
  return line;
}

/// For a text such as NAME:22.3.
Result<Workarounds> workaroundsOfDriver(std::string_view text) {
  std::vector<target::OptionTable::Choice<uint32_t>> drivers;
  for (const target::Driver &driver : target::table::drivers)
    drivers.push_back({driver.name, driver.id});
  const size_t colon = text.find(':');
  uint32_t id = 0;
  CLAST_TRY(target::OptionTable::oneOf<uint32_t>(id, drivers)(text.substr(0, colon)));
  if (colon == std::string_view::npos)
    return target::workaroundsFor(id, std::nullopt);
  std::optional<target::DriverVersion> version = target::findDriverVersion(text.substr(colon + 1));
  if (!version)
    return Error{inQuotes(text.substr(colon + 1)) + " is not a version such as 22.3"};
  return target::workaroundsFor(id, version);
}

} // namespace

Result<void> workaroundsCommand(Words words, Console &console) {
  bool verbose = false;
  std::string device;
  std::optional<Workarounds> chosen;
  target::OptionTable table;
  table.group("Workarounds");
  table.flag("-v", "Also show each fault and its answer", verbose);
  table.text("--device", "N", "Only those that apply to a device that 'clast devices' lists",
             device);
  table.value("--driver", "NAME[:VERSION]", "The same for a driver that need not be installed",
              [&chosen](std::string_view text) -> Result<void> {
                Result<Workarounds> found = workaroundsOfDriver(text);
                if (!found)
                  return found.error();
                chosen = *found;
                return {};
              });
  console.addOptions(table);
  Result<std::vector<std::string>> operands = table.parse(words);
  if (!operands)
    return operands.error();
  if (console.answer(usage, table))
    return {};
  if (!operands->empty())
    return Error{"unexpected " + inQuotes(operands->front())};
  if (chosen && !device.empty())
    return Error{"--device and --driver exclude each other"};

  std::string text;
  if (!device.empty()) {
    Result<OpenDevice> opened = openDevice(device);
    if (!opened)
      return opened.error();
    const runtime::Adapter &adapter = opened->device->adapter();
    chosen = adapter.workarounds;
    text = "For " + adapter.name + " (" + adapter.driver + "):\n";
  }
  text += formatLine("ID", "DEFAULT", "DRIVERS WITH THE FAULT", "REPRODUCER");
  for (const Workaround &row : target::table::workarounds)
    if (!chosen || target::applies(*chosen, row))
      text += formatRow(row, verbose);
  return Console::print(text);
}

} // namespace clast::cli
