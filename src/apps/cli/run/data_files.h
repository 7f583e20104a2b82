#pragma once

#include "apps/cli/data/pixels.h"
#include "apps/library/command/console.h"
#include "apps/library/command/files.h"

namespace clast::cli {

/// Whether the text names a .npy or .png file.
bool isDataFile(std::string_view text);

/// A .npy or .png file that was read.
struct DataFile {
  static Result<DataFile> read(const std::string &path, command::Files &files);

  /// Takes the contents as elements of a type, with a note on each change that this makes.
  Result<Grid> toGrid(ElementType type, PixelUse use, const command::Console &console) const;

  std::string path;
  Array array;
  bool isPicture = false;
  /// As in `Picture`.
  bool isPlainColour = false;
};

/// The bytes of a file in the format that its name asks for. `deep` is as for `toLevels`.
Result<std::string> encodeDataFile(const Grid &grid, const std::string &path, bool deep,
                                   const command::Console &console);

} // namespace clast::cli
