#pragma once

#include "apps/cli/data/array.h"
#include "clast/reflection.h"

#include <span>

namespace clast::cli {

/// Whether a kernel accesses an image argument as float, int or uint. Reflection does not say, and
/// the format of an image made for that argument has to agree. Nothing if it is unused, or is
/// accessed in several ways, but `prefersUnsigned` chooses between int and uint.
std::optional<ScalarType::Kind> findTexelKind(std::span<const uint32_t> module,
                                              std::string_view kernel, DescriptorBinding image,
                                              bool prefersUnsigned);

} // namespace clast::cli
