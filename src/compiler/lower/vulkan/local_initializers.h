#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Work-group memory has no initial value, so each kernel's work-items store those of the `local`
/// variables that it uses, and then wait for each other.
///
///   @count = addrspace(3) global i32 7   =>   if (local index == 0) @count = 7; barrier
///
/// Needs: no recursion. Leaves: `local` variables that are undefined at first.
void storeLocalInitializers(llvm::Module &module);

} // namespace clast::vulkan
