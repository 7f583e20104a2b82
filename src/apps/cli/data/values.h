#pragma once

#include "apps/cli/data/array.h"

#include <span>

// The notation for data on the command line of `clast run`.
namespace clast::cli {

/// Elements of a scalar or vector type, laid out along some axes.
struct Grid {
  /// It has one more axis than `extent` if elements have several lanes or pixels several channels.
  Array array;
  /// With the axis that runs fastest first: width, height, depth.
  std::vector<size_t> extent;
};

/// Lengths such as `640x480` or `640,480`, none of them 0.
Result<std::vector<size_t>> parseExtent(std::string_view text);

/// The bytes of one scalar or vector: `2.5` or `1,2,3,4`. One number fills all lanes.
Result<std::vector<uint8_t>> parseElement(std::string_view text, ElementType type);

/// The bytes of a struct whose fields have their natural alignment: `int:3,float2:0.5:1`.
Result<std::vector<uint8_t>> parseStruct(std::string_view text);

/// Whether the text names a .npy or .png file.
bool isDataFile(std::string_view text);
bool isPicture(std::string_view text);
Result<Array> readDataFile(const std::string &path);
Result<std::string> encodeDataFile(const Grid &grid, std::string_view path);

/// Takes the contents of a file as elements of a type. A picture's values become floating-point
/// ones from 0 to 1, and its channels are completed as those of an opaque RGBA pixel.
Result<Grid> arrange(const Array &array, ElementType type, bool isPicture);

/// Numbers such as `1,2,3`, or a generator such as `zeros:640x480`.
Result<Grid> generate(std::string_view text, ElementType type);

/// All the elements, a row on each line, or else one line with only the first and last few.
std::string formatGrid(const Grid &grid, bool complete);

} // namespace clast::cli
