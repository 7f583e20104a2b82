#pragma once

#include "compiler/lower/vulkan/memory/points_to.h"

namespace clast::vulkan {

/// Removes every pointer. A pointer becomes an address, or an offset with a tag if it has several
/// objects, and an access becomes accesses of whole elements of a variable, one alternative for
/// each object.
///
///   %p = select %c, ptr %a, ptr %b         %tag = select %c, A, B
///   load float, ptr (%p + 4 * %i)     =>   %tag == A ? a[%i] : b[%i]
///
/// Needs: functions specialized, bindings assigned.
/// Leaves: loads, stores and atomics of types that the device has, each through an `Element`
/// primitive or a device pointer; only the variables of `ir/variables.h`.
void lowerMemory(llvm::Module &module, const PointsTo &pointsTo, Interface &interface,
                 const Options &options, Diagnostics &diagnostics);

} // namespace clast::vulkan
