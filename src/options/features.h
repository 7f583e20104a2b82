#pragma once

#include "clast/result.h"
#include "options/forward.h"

#include <string>
#include <string_view>

namespace clast::target {

/// Applies one item of `--features`: `+name`, `-name`, `+all`, `-all` or `limit=number`.
Result<void> applyFeature(std::string_view item, DeviceFeatures &device);

/// The value of `--features` that describes `device` in full.
std::string formatFeatures(const DeviceFeatures &device);

} // namespace clast::target
