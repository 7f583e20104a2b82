#pragma once

#include "options/option_table.h"

#include <string>

namespace clast::target {

/// The options by group, for `--help`.
std::string formatHelp(const OptionTable &table);

/// The same as subsections of a manual page.
std::string formatRoff(const OptionTable &table);

} // namespace clast::target
