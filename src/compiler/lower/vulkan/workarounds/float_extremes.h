#pragma once

#include "options/forward.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// The workaround "flush-float-extremes": a minimum or maximum of floats is multiplied by a one
/// that the driver does not know, so that a denormal is flushed if the device's arithmetic flushes.
void flushFloatExtremes(llvm::Module &module, const Options &options);

} // namespace clast::vulkan
