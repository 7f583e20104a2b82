#pragma once

namespace llvm {
class Value;
}

namespace clast::vulkan {

/// Whether a value joins two parts so that its low 16 bits may be those of another value, with
/// their bytes swapped: `x << 8 | x >> 8`, `x % 256 * 256 + x / 256` and the like.
bool swapsTwoBytes(const llvm::Value &value);

} // namespace clast::vulkan
