#pragma once

#include "clast/diagnostic.h"
#include "clast/export.h"
#include "clast/reflection.h"
#include "clast/result.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clast {

/// Reads a sampler map for `InterfaceOptions::samplerMap`. `name` is for the error's location.
CLAST_API Result<std::vector<uint32_t>, Diagnostic> parseSamplerMap(std::string_view text,
                                                                    std::string_view name);

/// The comma-separated descriptor map. Samplers whose masks are among `alphabeticalSamplers` list
/// their names in alphabetical order, as those from a sampler map once did.
CLAST_API std::string formatDescriptorMap(const Reflection &reflection,
                                          std::span<const uint32_t> alphabeticalSamplers = {});

/// The reflection as JSON, in a format that carries its version.
CLAST_API std::string formatJson(const Reflection &reflection);

/// The reflection for people to read.
CLAST_API std::string formatSummary(const Reflection &reflection);

} // namespace clast
