#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Reports, at its source line, whatever the lowerings left that Vulkan or the device lacks: a
/// type, a pointer that is a value, or an atomic that is too wide. The writer itself reports an
/// instruction that it does not know.
void checkLegal(const llvm::Module &module, const Options &options, Diagnostics &diagnostics);

} // namespace clast::vulkan
