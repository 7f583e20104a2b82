#include "options/workarounds.h"

#include "options/option_table.h"
#include "support/text.h"

#include <algorithm>

namespace clast::target {
namespace {

bool isOnByDefault(const Workaround &row) {
  return row.byDefault != WorkaroundDefault::Off && row.byDefault != WorkaroundDefault::Runtime;
}

/// clspv's options have one dash.
std::string optionFor(const Workaround &row) {
  return (row.id.starts_with("hack-") ? "-" : "--") + std::string(row.id);
}

struct OptionText {
  std::string name;
  std::string help;
};

/// By row. An `OptionTable` keeps views of them, so they are never freed.
const std::vector<OptionText> &optionTexts() {
  static const auto *texts = [] {
    auto *made = new std::vector<OptionText>;
    for (const Workaround &row : table::workarounds) {
      std::string help(row.byDefault == WorkaroundDefault::Always ? "" : row.answer);
      made->push_back(
          {optionFor(row), row.byDefault == WorkaroundDefault::On ? help + " (on)" : help});
    }
    return made;
  }();
  return *texts;
}

} // namespace

bool applies(const Workarounds &workarounds, const Workaround &row) {
  auto chosen = workarounds.find(std::string(row.id));
  return chosen == workarounds.end() ? isOnByDefault(row) : chosen->second;
}

std::optional<DriverVersion> findDriverVersion(std::string_view description) {
  for (std::string_view word : split(description, " ")) {
    std::vector<std::string_view> parts = split(word, ".-");
    if (std::optional<uint32_t> first =
            parts.empty() ? std::nullopt : parseNumber<uint32_t>(parts[0]))
      return DriverVersion{*first,
                           parts.size() > 1 ? parseNumber<uint32_t>(parts[1]).value_or(0) : 0};
  }
  return std::nullopt;
}

Workarounds workaroundsFor(uint32_t driverId, std::optional<DriverVersion> version) {
  auto includesIt = [&](const Releases &releases) {
    return releases.driver && releases.driver->id == driverId &&
           (!version || (releases.first <= *version && *version < releases.end));
  };
  Workarounds workarounds;
  for (const Workaround &row : table::workarounds) {
    if (row.byDefault == WorkaroundDefault::Always || row.byDefault == WorkaroundDefault::BuiltIn)
      continue;
    if (bool hasFault = std::ranges::any_of(row.drivers, includesIt);
        hasFault != isOnByDefault(row))
      workarounds.emplace(row.id, hasFault);
  }
  return workarounds;
}

Result<void> checkWorkaroundIds(const Workarounds &workarounds) {
  for (const auto &[id, isOn] : workarounds) {
    const auto *row = std::ranges::find(table::workarounds, id, &Workaround::id);
    if (row == std::end(table::workarounds) || row->byDefault == WorkaroundDefault::BuiltIn)
      return Error{inQuotes(id) + " is no workaround that can be switched; 'clast workarounds' " +
                   "lists them"};
  }
  return {};
}

void addWorkaroundOptions(OptionTable &options, Workarounds &workarounds) {
  auto addAll = [&](bool areAlwaysOn) {
    const OptionText *text = optionTexts().data();
    for (const Workaround &row : table::workarounds) {
      if (row.hasOption() && areAlwaysOn == (row.byDefault == WorkaroundDefault::Always))
        options.flag(text->name, text->help,
                     [&workarounds, &row](bool on) { workarounds[std::string(row.id)] = on; });
      ++text;
    }
  };
  options.group("Driver workarounds; see 'clast workarounds'");
  addAll(false);
  options.group("Driver workarounds that are on for every device, unless given =false");
  addAll(true);
}

std::string formatWorkaroundOptions(const Workarounds &workarounds) {
  std::string text;
  for (const Workaround &row : table::workarounds)
    if (row.hasOption() && applies(workarounds, row) != isOnByDefault(row))
      text += ' ' + optionFor(row) + (isOnByDefault(row) ? "=false" : "");
  return text;
}

} // namespace clast::target
