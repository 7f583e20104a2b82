#pragma once

#include "runtime/image.h"

#include <array>
#include <cstddef>
#include <variant>

/// Transfers move boxes: rows of bytes, stacked into slices.
namespace clast::runtime {

/// Bytes in a row, rows in a slice, and slices. An image's layers count as slices.
using Extent = std::array<uint64_t, 3>;

/// The distances in bytes between rows and between slices.
struct Pitches {
  uint64_t row = 0;
  uint64_t slice = 0;

  bool operator==(const Pitches &) const = default;
  static Pitches packed(const Extent &extent) { return {extent[0], extent[0] * extent[1]}; }
  uint64_t offsetOf(const Extent &position) const {
    return position[0] + position[1] * row + position[2] * slice;
  }
  /// The bytes from the first of a box to its last.
  uint64_t span(const Extent &extent) const {
    return offsetOf({extent[0], extent[1] - 1, extent[2] - 1});
  }
};

/// Calls `visit(toOffset, fromOffset, size)` for the longest runs of a box's bytes that are
/// contiguous on both sides of a copy.
template <class Visit>
void forEachRun(const Pitches &to, const Pitches &from, Extent extent, const Visit &visit) {
  if (extent[1] == 1 || (to.row == extent[0] && from.row == extent[0])) {
    extent = {extent[0] * extent[1], 1, extent[2]};
    if (to.slice == extent[0] && from.slice == extent[0])
      extent = {extent[0] * extent[2], 1, 1};
  }
  for (uint64_t slice = 0; slice < extent[2]; ++slice)
    for (uint64_t row = 0; row < extent[1]; ++row)
      visit(to.offsetOf({0, row, slice}), from.offsetOf({0, row, slice}), extent[0]);
}

/// Each of these says where a box starts.
struct HostBox {
  std::byte *data = nullptr;
  Pitches pitches;
  /// A read that would change nothing does not write, as the pages may be read-only.
  bool mayBeConstant = false;

  bool operator==(const HostBox &) const = default;
};

struct BufferBox {
  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;
  Pitches pitches;
};

struct ImageBox {
  std::shared_ptr<Image> image;
  /// Its first member counts bytes, as in any extent.
  Extent origin{0, 0, 0};
  uint32_t mipLevel = 0;
};

using DeviceBox = std::variant<BufferBox, ImageBox>;

/// The whole of one mip level.
Extent extentOf(const ImageDescription &image, uint32_t mipLevel = 0);

} // namespace clast::runtime
