// Part of Clast's stand-in for the library of clspv. The names are that project's.
#pragma once

#include "clast/export.h"

#include <cstdint>

/// A literal sampler's mask is the sum of one value of each enumeration.
namespace clspv {

enum SamplerNormalizedCoords {
  CLK_NORMALIZED_COORDS_FALSE = 0,
  CLK_NORMALIZED_COORDS_TRUE = 1,
  CLK_NORMALIZED_COORDS_NOT_SET = 2
};

enum SamplerAddressingMode {
  CLK_ADDRESS_NONE = 0,
  CLK_ADDRESS_CLAMP_TO_EDGE = 2,
  CLK_ADDRESS_CLAMP = 4,
  CLK_ADDRESS_REPEAT = 6,
  CLK_ADDRESS_NOT_SET = 7,
  CLK_ADDRESS_MIRRORED_REPEAT = 8
};

enum SamplerFilterMode { CLK_FILTER_NEAREST = 16, CLK_FILTER_LINEAR = 32, CLK_FILTER_NOT_SET = 33 };

constexpr unsigned kSamplerNormalizedCoordsMask = 0x01;
constexpr unsigned kSamplerAddressMask = 0x0e;
constexpr unsigned kSamplerFilterMask = 0x30;

/// Each gives the `CLK_*` name of one part of a mask, or an empty string.
CLAST_API const char *GetSamplerCoordsName(uint32_t mask);
CLAST_API const char *GetSamplerAddressingModeName(uint32_t mask);
CLAST_API const char *GetSamplerFilteringModeName(uint32_t mask);

} // namespace clspv
