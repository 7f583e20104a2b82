#pragma once

namespace llvm {
class Use;
}

// Constants around which a driver's optimizer loses a NaN or the sign of a zero, whatever the
// float controls say.
namespace clast::vulkan {

/// As in `x + 0`, `x * 0`, `0 / x` and `fmax(x, -0.0)`.
bool isZeroInArithmetic(const llvm::Use &operand);

/// As in `c ? -1.0 : 0.0`, whose zero may get the sign of the one. A driver's IR may have no types,
/// so this holds for integers with the same bits too.
bool isZeroAgainstOppositeOne(const llvm::Use &operand);

/// The zero of `c ? 1.0 : 0.0`, which may stay positive when the choice is negated. The negation
/// may be anywhere that the value reaches, so every such choice counts.
bool isZeroAgainstOne(const llvm::Use &operand);

/// The constant in `(c ? 3.0 : 2.0) - 2.0`, with which a driver would make one of these choices
/// itself.
bool foldsIntoChoice(const llvm::Use &operand);

} // namespace clast::vulkan
