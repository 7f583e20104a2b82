#include "apps/cli/data/cells.h"

#include "support/text.h"

#include <algorithm>

namespace clast::cli {
namespace {

constexpr std::string_view cellSeparators = ", \t\r\n";

/// What stands between two cells, or at one end of the list.
struct Gap {
  explicit Gap(std::string_view text)
      : commas(std::ranges::count(text, ',')), tabs(std::ranges::count(text, '\t')),
        lineEnds(std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'))) {}

  size_t commas;
  size_t tabs;
  size_t lineEnds;
};

/// The number of cells before the first empty one. The first and the last gap are the list's ends.
std::optional<size_t> findEmptyCell(std::span<const Gap> gaps) {
  bool hasCommas = false;
  bool hasTabbedColumns = false;
  bool isOneColumn = true;
  bool hasLineWithoutComma = false;
  for (const Gap &gap : gaps.subspan(1, gaps.size() - 2)) {
    hasCommas |= gap.commas != 0;
    hasTabbedColumns |= gap.lineEnds == 0 && gap.tabs != 0;
    isOneColumn &= gap.lineEnds != 0;
    hasLineWithoutComma |= gap.lineEnds != 0 && gap.commas == 0;
  }
  for (size_t i = 0; i < gaps.size(); ++i) {
    const Gap &gap = gaps[i];
    bool isEnd = i == 0 || i + 1 == gaps.size();
    bool isWithinLine = !isEnd && gap.lineEnds == 0;
    // A long list may be wrapped after its commas, but then all of its lines are.
    bool takesComma = isWithinLine || (!isEnd && !hasLineWithoutComma);
    if (gap.commas > (takesComma ? 1 : 0) ||
        (!hasCommas && hasTabbedColumns && gap.tabs > (isWithinLine ? 1 : 0)) ||
        (!hasCommas && isOneColumn && !isEnd && gap.lineEnds > 1))
      return i;
  }
  return std::nullopt;
}

} // namespace

Result<std::vector<std::string_view>> splitCells(std::string_view text) {
  std::vector<std::string_view> cells = split(text, cellSeparators);
  if (cells.empty())
    return Error{"the value is empty"};
  std::vector<Gap> gaps;
  size_t end = 0;
  for (std::string_view cell : cells) {
    size_t start = cell.data() - text.data();
    gaps.emplace_back(text.substr(end, start - end));
    end = start + cell.size();
  }
  gaps.emplace_back(text.substr(end));
  std::optional<size_t> before = findEmptyCell(gaps);
  if (!before)
    return cells;
  return Error{*before == 0 ? "the list starts with an empty cell"
                            : "the list has an empty cell after value " + std::to_string(*before) +
                                  ", " + inQuotes(cells[*before - 1])};
}

bool mayHaveDecimalCommas(std::string_view text) {
  auto isFraction = [](std::string_view word) {
    return std::ranges::count(word, ',') == 1 && !word.starts_with(',') && !word.ends_with(',') &&
           word.find('.') == std::string_view::npos;
  };
  return std::ranges::any_of(split(text, "\r\n"), [&](std::string_view line) {
    return std::ranges::count_if(split(line, " \t"), isFraction) > 1;
  });
}

std::vector<std::string_view> splitAtEach(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  return parts;
}

} // namespace clast::cli
