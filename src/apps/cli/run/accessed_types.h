#pragma once

#include "apps/cli/data/array.h"
#include "clast/reflection.h"

#include <span>

namespace clast::cli {

/// The types as which a kernel's code accesses the buffer or the image at a binding: what is known
/// of its elements where reflection does not say. An image's integers have their sign, and those of
/// a buffer are all unsigned.
std::vector<ElementType> findAccessedTypes(std::span<const uint32_t> module,
                                           std::string_view kernel, DescriptorBinding binding);

} // namespace clast::cli
