#pragma once

namespace llvm {
class Use;
}

// Integer operands that make a pattern which a driver's optimizer gets wrong. Drivers inline and
// simplify first, so these also take in what may become such a pattern.
namespace clast::vulkan {

/// The compile fails for `a * b / a != b`, `a > MAX / b` or `(ulong)a * b > UINT_MAX`.
bool mayTestForOverflow(const llvm::Use &operand);

/// A swap of two bytes reads a wrong register.
bool isHalfOfByteSwap(const llvm::Use &operand);

/// The negation of the least char or short becomes positive where its sign is read.
bool mayReadSignOfNegation(const llvm::Use &operand);

/// `as_uchar4((int)someShort)` loses the bytes that the extension adds.
bool maySplitExtension(const llvm::Use &operand);

/// The least or greatest of two shorts seems to equal either, as in `max(x, 6) - 6 < 1`.
bool isExtremeOfShorts(const llvm::Use &operand);

/// `abs(INT_MIN)` is taken for positive as a signed number.
bool mayBeLeastMagnitude(const llvm::Use &operand);

/// `(long)x` is compared with a constant as if `x` were unsigned.
bool isSignExtension(const llvm::Use &operand);

/// An atomic at a device address aborts the process if its operand was a float.
bool isAtomicOperand(const llvm::Use &operand);
/// A shift's count that comes from a private array, where a driver finds a constant only late.
bool isStoredShiftCount(const llvm::Use &operand);

} // namespace clast::vulkan
