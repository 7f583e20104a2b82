#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// Where addresses are tags, one from outside the launch means nothing. This refuses each access
/// through a pointer that can have come from nowhere else, or that another launch may have stored.
void checkPointerOrigins(const PointsTo &pointsTo, Diagnostics &diagnostics);

} // namespace clast::vulkan
