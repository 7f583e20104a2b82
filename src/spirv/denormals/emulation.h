#pragma once

#include "clast/device.h"
#include "spirv/parser.h"

namespace clast::spirv {

/// The workaround "emulate-double-denormals": makes each operation on doubles that a denormal could
/// affect give IEEE 754's result on a device that flushes them. It needs 64-bit integers, and works
/// on finished modules, so that the runtime can apply it to one that was stored.
Result<Words> emulateDoubleDenormals(std::span<const uint32_t> module,
                                     const FloatFeatures &doubles);

/// Marks a module whose doubles may be flushed, so that the emulation leaves it alone.
void waiveDoubleDenormals(Builder &module);

} // namespace clast::spirv
