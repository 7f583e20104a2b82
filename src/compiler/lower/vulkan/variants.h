#pragma once

#include "compiler/lower/vulkan/interface.h"

namespace clast::vulkan {

/// With `InterfaceOptions::variants`, copies each kernel that may gain from what only a launch
/// tells, and states that in the copy for the optimizer: see `Kernel::variantOf`.
///
///   @k(ptr %a, ptr %b)   =>   also @k.distinct(ptr "clast.distinct" align 16 %a, ...)
///
/// Needs: calls inlined, and no other optimization yet.
void addVariants(llvm::Module &module, Interface &interface, const Options &options);

} // namespace clast::vulkan
