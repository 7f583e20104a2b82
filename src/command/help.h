#pragma once

#include "target/option_table.h"

#include <string>

namespace clast::command {

/// The options by group, for `--help`.
std::string formatHelp(const target::OptionTable &table);

/// The same as subsections of a manual page.
std::string formatRoff(const target::OptionTable &table);

} // namespace clast::command
