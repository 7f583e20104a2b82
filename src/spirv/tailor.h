#pragma once

#include "spirv/parser.h"

/// Changes to a finished Vulkan module that fit it to one launch.
namespace clast::spirv {

/// The module with one entry point and only the functions that it calls, so that a driver has less
/// to read for each pipeline. Non-semantic instructions go too: older drivers refuse them.
Result<Words> extractEntryPoint(std::span<const uint32_t> module, std::string_view name);

/// Removes the writes to texel buffers, for a launch that cannot reach them. A device that lacks
/// such writes can then still run a kernel whose images might have been flat.
Result<Words> dropTexelBufferWrites(std::span<const uint32_t> module);

} // namespace clast::spirv
