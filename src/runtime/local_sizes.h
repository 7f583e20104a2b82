#pragma once

#include "runtime/launch.h"

namespace clast::runtime {

/// Sets the specialization constants for the `local` arguments of a launch. Each size is a
/// pipeline, so they are rounded up, as far as that costs the kernel little.
void setLocalSizes(std::map<uint32_t, uint32_t> &specConstants, const Launch &launch);

/// The bytes of work-group memory that a kernel takes with these arguments, set or not.
uint64_t localMemoryUse(const clast::Kernel &kernel, std::span<const ArgumentValue> arguments);

} // namespace clast::runtime
