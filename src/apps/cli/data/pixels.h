#pragma once

#include "apps/cli/data/grid.h"
#include "apps/cli/data/png.h"

// Between a picture's levels and a kernel's elements.
namespace clast::cli {

enum class PixelUse {
  /// A buffer of scalars may take the channels of a colour picture one after another.
  Buffer,
  Image,
  /// An image whose integers stand for 0 to 1.
  NormalizedImage,
};

/// Floats run from 0 to 1, and integers keep their levels. Grey fills red, green and blue, and a
/// missing alpha is opaque. Fails rather than drop colour or transparency.
Result<Grid> arrangePicture(const Picture &picture, ElementType type, PixelUse use);

struct Levels {
  Array pixels;
  /// How many floats lay past black or white.
  size_t clipped = 0;
};

/// Integers keep their values, in 8 bits if all fit and otherwise in 16. Floats from 0 to 1 take 8
/// bits, or 16 if `deep`; those far outside that range are on another scale, which is an error.
Result<Levels> toLevels(const Array &array, bool deep);

} // namespace clast::cli
