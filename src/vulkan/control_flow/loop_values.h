#pragma once

#include "clast/device.h"
#include "ir/structure.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Passes the values that are used after a loop through memory, for SwiftShader (a device with only
/// 32-bit integers) and lavapipe before Mesa 24 (one without divergent fences). They compute the
/// values anew in each round that any work-item takes, and a load gives zero for those that have
/// left. They would optimize a phi or a plain variable away, so the variable is an array with an
/// unknown index.
///
/// Needs: structured control flow, whose blocks are in order.
void storeLoopValues(llvm::Module &module, const ir::Structure &structure,
                     const DeviceFeatures &device);

} // namespace clast::vulkan
