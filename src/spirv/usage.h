#pragma once

#include "spirv/parser.h"

#include <optional>
#include <set>

namespace clast::spirv {

/// The sets and bindings from which a module loads a whole variable, as it does an image or a
/// sampler.
std::set<std::pair<uint32_t, uint32_t>> loadedBindings(std::span<const Instruction> module);

/// Whether a module's functions have a subgroup operation, or read a subgroup's size or IDs. The
/// size may be the specialization constant `sizeId`.
bool observesSubgroups(std::span<const Instruction> module, std::optional<uint32_t> sizeId);

} // namespace clast::spirv
