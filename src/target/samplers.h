#pragma once

#include <cstdint>
#include <string>

namespace clast::target {

/// A sampler's `CLK_*` names joined by `|`: coordinates, addressing and filter, or in alphabetical
/// order.
std::string samplerExpression(uint32_t mask, bool alphabetical = false);

} // namespace clast::target
