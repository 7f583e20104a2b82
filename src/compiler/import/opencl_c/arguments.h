#pragma once

#include "options/forward.h"

#include <string>
#include <string_view>
#include <vector>

namespace clast::frontend {

/// The virtual folder of the headers that are held in memory.
constexpr std::string_view headerFolder = "/<clast>/";
constexpr std::string_view declarationsHeader = "clast-declarations.h";

/// The `clang -cc1` arguments that read the file `name` as the options say.
std::vector<std::string> clangArguments(const std::string &name, const Options &options);

/// The language that a source of this name is read in.
Standard standardOf(const std::string &name, const Options &options);

} // namespace clast::frontend
