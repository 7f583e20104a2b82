#pragma once

#include "apps/cli/data/array.h"

namespace clast::cli {

/// Elements of a scalar or vector type, laid out along some axes.
struct Grid {
  /// It has one more axis than `extent` if elements have several lanes or pixels several channels.
  Array array;
  /// With the axis that runs fastest first: width, height, depth.
  std::vector<size_t> extent;
  /// It was read from a picture of 16 bits a channel.
  bool isDeepPicture = false;
};

/// Takes an array as elements of a type, whose lanes are the last axis.
Result<Grid> arrange(const Array &array, ElementType type);

/// All the elements, a row on each line, or else one line with only the first and last few.
std::string formatGrid(const Grid &grid, bool complete);

} // namespace clast::cli
