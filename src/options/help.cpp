#include "options/help.h"

#include <utility>

namespace clast::target {
namespace {

using Option = OptionTable::Option;

constexpr size_t helpColumn = 30;
constexpr size_t lineWidth = 100;

std::string escapeRoff(std::string_view text) {
  std::string escaped = "\\&";
  for (char letter : text)
    escaped += letter == '-' ? "\\-" : std::string(1, letter);
  return escaped;
}

} // namespace

std::string formatHelp(const OptionTable &table) {
  std::string text;
  std::string_view group;
  size_t listedWidth = 0;
  for (const Option &option : table.options()) {
    if (std::exchange(group, option.group) != option.group) {
      text.append("\n").append(group).append(":\n");
      listedWidth = 0;
    }
    std::string entry = "  " + option.synopsis();
    if (option.help.empty()) {
      bool fits = listedWidth != 0 && listedWidth + entry.size() <= lineWidth;
      if (fits)
        text.pop_back();
      listedWidth = (fits ? listedWidth : 0) + entry.size();
    } else {
      listedWidth = 0;
      entry += entry.size() + 2 > helpColumn ? '\n' + std::string(helpColumn, ' ')
                                             : std::string(helpColumn - entry.size(), ' ');
    }
    text.append(entry).append(option.help) += '\n';
  }
  return text;
}

std::string formatRoff(const OptionTable &table) {
  std::string text;
  std::string_view group;
  for (const Option &option : table.options()) {
    if (std::exchange(group, option.group) != option.group)
      text += ".SS " + escapeRoff(group) + '\n';
    std::string entry = ".B " + escapeRoff(option.synopsis()) + '\n';
    text += option.help.empty() ? entry : ".TP\n" + entry + escapeRoff(option.help) + '\n';
  }
  return text;
}

} // namespace clast::target
