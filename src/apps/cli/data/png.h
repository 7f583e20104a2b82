#pragma once

#include "apps/cli/data/array.h"

namespace clast::cli {

/// The picture's own 8- or 16-bit values, without gamma correction, as rows by columns by one to
/// four channels.
Result<Array> decodePng(std::string_view bytes);

/// Takes rows by columns, with or without an axis of one to four channels. Floating-point colours
/// run from 0 to 1. One channel of values past that range, or of wide integers, is stretched to it.
Result<std::string> encodePng(const Array &array);

} // namespace clast::cli
