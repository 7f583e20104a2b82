#pragma once

namespace llvm {
class Function;
}

namespace clast::vulkan {

/// Gives each cycle with several entries a single new one, which switches to the entry meant. The
/// innermost loops of a very deep nest get one such entry together.
///
/// Needs: no phis.
void makeReducible(llvm::Function &function);

} // namespace clast::vulkan
