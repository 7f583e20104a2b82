#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// Where addresses are tags, one from outside the launch means nothing. This refuses each access
/// through a pointer that can have come from nowhere else, and warns of one through a pointer to a
/// buffer argument that has passed through a buffer.
void checkPointerOrigins(const PointsTo &pointsTo, const Options &options,
                         Diagnostics &diagnostics);

} // namespace clast::vulkan
