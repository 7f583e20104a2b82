#pragma once

#include "spirv/parser.h"

namespace clast::spirv {

/// Pairs of a descriptor set and a binding.
using Bindings = std::set<std::pair<uint32_t, uint32_t>>;

/// Makes each of these bindings hold the device address of its storage buffer, so that the buffer
/// may be larger than a descriptor's range, and the address may lie anywhere within it. Byte
/// offsets count as signed 32-bit numbers.
///
///   buffer.array[i]   =>   buffer.address->array[i]
///
/// Needs: one entry point; buffers that are one array, reached by one access chain each time, as
/// Clast writes them.
Result<Words> makeBuffersIndirect(std::span<const uint32_t> module, const Bindings &bindings);

} // namespace clast::spirv
