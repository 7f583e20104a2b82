#pragma once

#include "spirv/parser.h"

namespace clast::spirv {

/// The workaround "drop-fences": removes each OpMemoryBarrier, and makes each atomic relaxed. That
/// is right only on a device that keeps accesses in order, so it cannot be on for unknown devices.
/// It works on finished modules, so that the runtime can apply it to one that was stored.
Result<Words> dropFences(std::span<const uint32_t> module);

} // namespace clast::spirv
