#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// An access tests for each object that its pointer may refer to, so many accesses with many
/// objects would take their product in code. Then the accesses of one kind share a function, which
/// tests for all their objects.
///
///   store %x, %p   =>   call @store(%x, %p)
///
/// Needs: functions specialized, and no pass after it that asks what an access was. Leaves:
/// `pointsTo` up to date.
void outlineWideChoices(PointsTo &pointsTo, const Options &options, Diagnostics &diagnostics);

} // namespace clast::vulkan
