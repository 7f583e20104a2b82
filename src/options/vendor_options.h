#pragma once

#include "options/option_table.h"

namespace clast::target {

/// Adds the options that programs pass to other OpenCL drivers, and that only tune their compilers.
void addVendorOptions(OptionTable &table);

} // namespace clast::target
