#pragma once

#include <cstdint>
#include <string>

namespace clast::reflection {

/// The name of the mode that `mask` has in the field with these bits; empty if there is none.
const char *samplerModeName(uint32_t mask, uint32_t fieldBits);

/// A sampler's `CLK_*` names joined by `|`: coordinates, addressing and filter, or in alphabetical
/// order.
std::string samplerExpression(uint32_t mask, bool alphabetical = false);

} // namespace clast::reflection
