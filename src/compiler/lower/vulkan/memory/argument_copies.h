#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// A struct argument that is indexed at run time is still a private copy here. Where the kernel
/// never changes it and the host passes it in a buffer, this removes the copying, and notes in the
/// object that it is to be read from that buffer.
///
///   store (ArgumentWord 0, 0), %copy; ...; load %copy[%i]   =>   load %copy[%i]
///
/// Needs: bindings assigned.
void dropArgumentCopies(PointsTo &pointsTo, Interface &interface);

} // namespace clast::vulkan
