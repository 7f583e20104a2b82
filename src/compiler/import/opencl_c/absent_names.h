#pragma once

#include "options/forward.h"

#include <string_view>

namespace clast::frontend {

/// Why a type or built-in of OpenCL C is not declared under these options, or an empty string.
std::string_view whyAbsent(std::string_view name, const Options &options);

} // namespace clast::frontend
