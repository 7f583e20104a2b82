#include "apps/cli/data/grid.h"

#include "support/text.h"
#include "support/try.h"

#include <functional>
#include <numeric>

namespace clast::cli {

Result<Grid> arrange(const Array &array, ElementType type) {
  if (array.bytes.empty())
    return Error{"the array is empty"};
  CLAST_TRY_ASSIGN(Array converted, convert(array, type.scalar));
  Grid grid{std::move(converted)};
  std::vector<size_t> &shape = grid.array.shape;
  if (shape.empty())
    shape = {1};
  if (type.lanes > 1 && shape.size() == 1 && shape[0] % type.lanes == 0)
    shape = {shape[0] / type.lanes, type.lanes};
  if (type.lanes > 1 && shape.back() != type.lanes)
    return Error{"its last axis has " + std::to_string(shape.back()) + " numbers, but " +
                 type.name() + " has " + std::to_string(type.lanes)};
  grid.extent.assign(shape.rbegin() + (type.lanes > 1 ? 1 : 0), shape.rend());
  return grid;
}

std::string formatGrid(const Grid &grid, bool complete) {
  constexpr size_t mostNumbers = 64;
  const Array &array = grid.array;
  size_t count = std::reduce(grid.extent.begin(), grid.extent.end(), size_t{1}, std::multiplies());
  size_t lanes = array.count() / count;
  size_t shownAtEachEnd = complete || array.count() <= mostNumbers ? count : lanes > 1 ? 2 : 6;
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    if (i == shownAtEachEnd) {
      text += " ...";
      i = count - shownAtEachEnd;
    }
    text += complete && grid.extent.size() > 1 && i % grid.extent[0] == 0 ? "\n  " : " ";
    std::vector<std::string> numbers(lanes);
    for (size_t lane = 0; lane < lanes; ++lane)
      numbers[lane] = formatNumber(array.at(i * lanes + lane), array.type);
    text += lanes > 1 ? '(' + join(numbers, ", ") + ')' : numbers[0];
  }
  return text;
}

} // namespace clast::cli
