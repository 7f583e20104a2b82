#pragma once

#include "apps/cli/data/array.h"

namespace clast::cli {

struct Picture {
  /// The file's own 8- or 16-bit levels, without gamma correction, as rows by columns by channels:
  /// grey, grey and alpha, RGB or RGBA.
  Array pixels;
  /// The file itself stores RGB or RGBA: no palette or transparent colour was expanded.
  bool isPlainColour = false;
};

Result<Picture> decodePng(std::string_view bytes);

/// Takes uchar or ushort as rows by columns, with or without an axis of one to four channels.
Result<std::string> encodePng(const Array &pixels);

} // namespace clast::cli
