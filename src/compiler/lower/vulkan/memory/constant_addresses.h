#pragma once

#include "options/forward.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Gives an access at a constant device address the conversion that every other one has. Such an
/// address is mostly a null pointer's, in a branch that is never taken.
///
///   load i32, ptr null   =>   %p = inttoptr i64 0 to ptr;  load i32, ptr %p
///
/// Needs: lowered memory, and no later folding of constants.
void convertConstantAddresses(llvm::Module &module, const DeviceFeatures &device);

} // namespace clast::vulkan
