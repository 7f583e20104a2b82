#pragma once

#include "compiler/lower/vulkan/interface.h"

namespace clast::vulkan {

/// With `InterfaceOptions::variants`, finds the kernels that cannot tell how their work-items are
/// grouped, and makes those past the end of the range return. The host is then free to choose the
/// groups: see `Kernel::ignoresWorkGroups`.
///
///   kernel @k() { ... }   =>   kernel @k() { if (id - offset >= size) return; ... }
///
/// Needs: built-ins, traps and printf lowered; work-item functions not yet.
void freeGrouping(llvm::Module &module, Interface &interface, const Options &options);

} // namespace clast::vulkan
