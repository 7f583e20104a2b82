#pragma once

#include "clast/options.h"

namespace clast::dialect {

/// The highest SPIR-V version that a Kernel-flavour module may have.
uint32_t highestVersion(const Options &options);

/// Whether `--spirv-ext` allows an extension. None is allowed by default.
bool allowsExtension(const Options &options, std::string_view name);

/// Whether `--spirv-ext` allows an extension by its name, and not merely through `+all`.
bool asksForExtension(const Options &options, std::string_view name);

} // namespace clast::dialect
