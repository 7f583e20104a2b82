#pragma once

#include "clast/options.h"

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

} // namespace clast::target
