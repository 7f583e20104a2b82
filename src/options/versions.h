#pragma once

#include "clast/options.h"

#include <algorithm>

namespace clast::target {

/// The SPIR-V version of a Vulkan module.
inline uint32_t vulkanModuleVersion(const Options &options) {
  if (options.spirv.version != 0)
    return options.spirv.version;
  switch (options.target) {
  case Target::Vulkan1_0: return spirvVersion(1, 0);
  case Target::Vulkan1_1: return spirvVersion(1, 3);
  case Target::Vulkan1_2: return spirvVersion(1, 5);
  default: return spirvVersion(1, 6);
  }
}

inline bool versionHasSubgroups(const Options &options) {
  return !options.targetsVulkan() || vulkanModuleVersion(options) >= spirvVersion(1, 3);
}

/// Whether a Vulkan module should leave out an extension or a capability where it can do without.
inline bool prefersWithout(const Options &options, const std::string &name) {
  return std::ranges::count(options.spirv.extensions, '-' + name) != 0;
}

} // namespace clast::target
