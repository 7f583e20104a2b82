#pragma once

#include "clast/result.h"

#include <string_view>
#include <vector>

namespace clast::cli {

/// Splits a list as people type it or paste it from a table: at commas, spaces, tabs and line ends.
/// A cell without a value is an error, since dropping it would move all that follow.
Result<std::vector<std::string_view>> splitCells(std::string_view text);

/// Whether a line reads like `1,5 2,25`, whose commas may be decimal ones.
bool mayHaveDecimalCommas(std::string_view text);

/// The parts between the separators, empty ones included.
std::vector<std::string_view> splitAtEach(std::string_view text, std::string_view separators);

} // namespace clast::cli
