#pragma once

#include "runtime/vulkan_api.h"

#include <string>

namespace clast::runtime {

/// Why Vulkan has no device, as lines that each start with a line break. It repeats the search for
/// one, and listens to what the loader and the drivers have to say.
std::string explainMissingDriver(PFN_vkGetInstanceProcAddr lookUp);

} // namespace clast::runtime
