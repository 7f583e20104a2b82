#include "apps/cli/run/data_files.h"

#include "apps/cli/data/npy.h"

#include <algorithm>
#include <cmath>

namespace clast::cli {
namespace {

constexpr size_t maxFileBytes = size_t{1} << 32;

bool hasEnding(std::string_view text, std::string_view ending) {
  return text.size() >= ending.size() &&
         std::ranges::equal(text.substr(text.size() - ending.size()), ending,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

bool namesPicture(std::string_view text) { return hasEnding(text, ".png"); }

std::string describeConversion(const Array &from, const Array &to) {
  size_t rounded = 0;
  for (size_t i = 0; i < from.count(); ++i)
    rounded += from.at(i) != to.at(i) && !std::isnan(from.at(i)) ? 1 : 0;
  return " holds " + std::string(from.type.name()) + " values, which become " +
         std::string(to.type.name()) +
         (rounded == 0 ? "" : "; that rounds " + std::to_string(rounded) + " of them");
}

} // namespace

bool isDataFile(std::string_view text) { return namesPicture(text) || hasEnding(text, ".npy"); }

Result<DataFile> DataFile::read(const std::string &path, command::Files &files) {
  Result<std::string> bytes = files.read(path, maxFileBytes);
  if (!bytes)
    return bytes.error();
  if (namesPicture(path)) {
    Result<Picture> picture = decodePng(*bytes);
    if (!picture)
      return Error{path + ": " + picture.error().message};
    return DataFile{path, std::move(picture->pixels), true, picture->isPlainColour};
  }
  Result<Array> array = decodeNpy(*bytes);
  if (!array)
    return Error{path + ": " + array.error().message};
  return DataFile{path, std::move(*array)};
}

Result<Grid> DataFile::toGrid(ElementType type, PixelUse use,
                              const command::Console &console) const {
  Result<Grid> grid =
      isPicture ? arrangePicture({array, isPlainColour}, type, use) : arrange(array, type);
  if (!grid)
    return Error{path + ": " + grid.error().message};
  if (!isPicture && array.type != type.scalar)
    console.report(Severity::Note, path + describeConversion(array, grid->array));
  if (isPicture && type.lanes == 1 && grid->array.shape.size() == 3)
    console.report(Severity::Note, path + " has " + std::to_string(grid->array.shape[2]) +
                                       " channels, which follow each other for each pixel");
  return grid;
}

Result<std::string> encodeDataFile(const Grid &grid, const std::string &path, bool deep,
                                   const command::Console &console) {
  if (!namesPicture(path))
    return encodeNpy(grid.array);
  if (grid.extent.size() < 2)
    return Error{"a PNG file needs a width and a height, as from zeros:640x480"};
  Result<Levels> levels = toLevels(grid.array, deep);
  if (!levels)
    return levels.error();
  if (levels->clipped != 0)
    console.report(Severity::Warning, path + " clips " + std::to_string(levels->clipped) +
                                          " values that lie outside 0 to 1");
  return encodePng(levels->pixels);
}

} // namespace clast::cli
