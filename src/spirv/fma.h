#pragma once

#include <cstdint>

/// SPV_KHR_fma is newer than Debian's headers and tools.
namespace clast::spirv {

constexpr uint32_t opFma = 4427;
constexpr uint32_t capabilityFma = 6030;

} // namespace clast::spirv
