#pragma once

namespace llvm {
class Use;
}

// Constants around which a driver's optimizer loses a NaN or the sign of a zero, whatever the
// float controls say.
namespace clast::vulkan {

/// As in `x + 0`, `x * 0`, `0 / x` and `fmax(x, -0.0)`.
bool tripsMesaArithmetic(const llvm::Use &operand);

/// As in `c ? -1.0 : 0.0`, whose zero Mesa 22 gives the sign of the one. Mesa has no types, so this
/// holds for integers with the same bits too.
bool tripsMesaChoice(const llvm::Use &operand);

/// The zero of `c ? 1.0 : 0.0`, which stays positive when NVIDIA negates the choice. The negation
/// may be anywhere that the value reaches, so every such choice counts.
bool tripsNvidiaNegation(const llvm::Use &operand);

/// The constant in `(c ? 3.0 : 2.0) - 2.0`, with which a driver would make one of these choices
/// itself.
bool foldsIntoChoice(const llvm::Use &operand);

} // namespace clast::vulkan
