#pragma once

#include "clast/reflection.h"
#include "options/forward.h"
#include "support/diagnostics.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Replaces each call of printf with stores of records to the printf buffer, and lists the
/// strings that records refer to in `reflection.printfStrings`. The host does the formatting.
///
/// Needs: optimized IR whose memory is not lowered yet. Leaves: no printf.
void lowerPrintf(llvm::Module &module, const Options &options, Reflection &reflection,
                 Diagnostics &diagnostics);

} // namespace clast::vulkan
