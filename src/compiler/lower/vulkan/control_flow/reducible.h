#pragma once

namespace llvm {
class Function;
}

namespace clast::vulkan {

/// Gives each cycle with several entries a single new one, which switches to the entry meant.
///
/// Needs: no phis.
void makeReducible(llvm::Function &function);

} // namespace clast::vulkan
