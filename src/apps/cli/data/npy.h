#pragma once

#include "apps/cli/data/array.h"

namespace clast::cli {

/// Reads NumPy's format, versions 1 to 3, in either byte order and either axis order. Booleans
/// become uchar, and complex numbers get a last axis of two.
Result<Array> decodeNpy(std::string_view bytes);

std::string encodeNpy(const Array &array);

} // namespace clast::cli
