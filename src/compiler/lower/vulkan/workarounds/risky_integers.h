#pragma once

namespace llvm {
class Use;
}

// Integer operands that make a pattern which a driver's optimizer gets wrong. Drivers inline and
// simplify first, so these also take in what may become such a pattern.
namespace clast::vulkan {

/// As seen with driver 580.
bool tripsNvidia(const llvm::Use &operand);

/// Before Mesa 24.
bool tripsOldLavapipe(const llvm::Use &operand);

} // namespace clast::vulkan
