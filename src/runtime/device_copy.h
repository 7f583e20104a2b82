#pragma once

#include "runtime/access.h"
#include "runtime/box.h"

#include <span>

namespace clast::runtime {

class Stream;

/// The box that starts at `position` within another.
DeviceBox advance(DeviceBox box, const Extent &position);

/// The texels of an image that lives in a buffer are a box in that buffer.
DeviceBox resolve(const DeviceBox &box);

/// Records a copy between any two boxes that do not overlap.
Status recordCopy(Device &device, Stream &stream, const DeviceBox &to, const DeviceBox &from,
                  const Extent &extent);

/// Records a fill with a pattern whose size is a power of two that divides a row.
Status recordFill(Device &device, Stream &stream, const DeviceBox &to,
                  std::span<const uint8_t> pattern, const Extent &extent);

Access accessOf(const DeviceBox &box, const Extent &extent, bool write);

} // namespace clast::runtime
