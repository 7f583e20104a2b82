#pragma once

#include "clast/reflection.h"
#include "spirv/builder.h"

#include <span>

namespace clast::reflection {

/// Adds the non-semantic instructions from which `reflect` gives back `reflection`.
/// `entryPoints` holds the function of each of its kernels.
void encode(const Reflection &reflection, std::span<const spirv::Id> entryPoints,
            spirv::Builder &builder);

} // namespace clast::reflection
