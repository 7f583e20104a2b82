#pragma once

#include "compiler/ir/structure.h"

#include <vector>

namespace llvm {
class Function;
}

namespace clast::vulkan {

/// The headers, in order, of the loops that work-items which enter together may leave apart.
///
/// Needs: lowered memory and structured control flow.
std::vector<llvm::BasicBlock *> findDivergentLoops(llvm::Function &function,
                                                   const ir::Structure &structure);

} // namespace clast::vulkan
