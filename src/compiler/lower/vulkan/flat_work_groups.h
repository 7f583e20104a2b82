#pragma once

#include "compiler/lower/vulkan/interface.h"

namespace clast::vulkan {

/// Makes the work-groups of a module that uses subgroups a single row. OpenCL wants all subgroups
/// but the last full, and Vulkan devices cut two or three dimensions as they like: into rows, or
/// into tiles. The host still names the size in three dimensions, and the writer multiplies it out.
///
///   LocalInvocationId   =>   (index % x, index / x % y, index / (x * y))
///
/// Needs: work-item primitives lowered.
void flattenWorkGroups(llvm::Module &module, Interface &interface);

} // namespace clast::vulkan
