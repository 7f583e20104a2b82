#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Fuses the products and sums that may be fused but not regrouped. Vulkan has one decoration that
/// forbids both, so a driver cannot be left to do it.
///
///   %p = fmul contract %a, %b
///   %s = fsub contract %c, %p   =>   %s = fmuladd(-%a, %b, %c)
///
/// Needs: the built-in library linked in. Leaves: products that nothing uses any more.
void fuseMultiplyAdds(llvm::Module &module);

} // namespace clast::vulkan
