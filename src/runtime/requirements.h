#pragma once

#include "runtime/adapter.h"

#include <span>

namespace clast::runtime {

/// Refuses a module that needs what the device lacks, and names the feature as `--features` does.
/// Vulkan itself checks nothing: a driver may crash on such a module, or give wrong values.
Status checkRequirements(std::span<const uint32_t> module, const Adapter &adapter);

/// For a module that has passed that check.
bool needsSubgroups(std::span<const uint32_t> module);

} // namespace clast::runtime
