#pragma once

#include <map>
#include <string>

namespace clast {

/// The answers to faults of Vulkan drivers that are turned on or off, by the ids that
/// `clast workarounds` lists. The others keep their defaults, which suit an unknown device.
///
///   options.workarounds["keep-loop-values"] = false;
using Workarounds = std::map<std::string, bool>;

} // namespace clast
