#pragma once

#include "spirv/parser.h"

#include <map>

namespace clast::spirv {

/// By set and binding.
using ImageFormats = std::map<std::pair<uint32_t, uint32_t>, spv::ImageFormat>;

/// What a device can do to a storage image whose format a shader does not declare.
struct FormatlessAccess {
  bool read = false;
  bool write = false;
};

/// Declares the format of each storage image that the device could not otherwise use, and drops the
/// capabilities that it lacks.
///
///   OpTypeImage %float 2D 0 0 0 2 Unknown   =>   OpTypeImage %float 2D 0 0 0 2 Rgba8
///
/// A variable with another type of texel than its binding's format gets any that is valid, as no
/// access through it has a meaning. Fails if an image that needs a format is used without one, or
/// is passed around.
Result<Words> declareImageFormats(std::span<const uint32_t> module, const ImageFormats &formats,
                                  FormatlessAccess device);

} // namespace clast::spirv
