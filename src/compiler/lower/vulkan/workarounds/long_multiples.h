#pragma once

namespace llvm {
class Use;
}

namespace clast::vulkan {

/// Whether an operand makes a long 2^31 times another value, as in `x << 31`, `x << 32 >> 1` or
/// `x * INT_MAX + x`. If `x` was an int, a driver may multiply two ints, the second negative.
bool scalesBySignBit(const llvm::Use &operand);

} // namespace clast::vulkan
