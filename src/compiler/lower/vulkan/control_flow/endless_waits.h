#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Ends the wait for a work-item that has trapped. A loop that ends on what others write, such as a
/// lock's, asks now and then whether any work-item of the launch has trapped, and then traps too.
///
///   while (!*done)   =>   for (n = 1; !*done; ++n) {
///     barrier();            if (n % 4096 == 0 && anyTrapped) trap();
///                           barrier();
///                         }
///
/// Needs: critical sections enclosed in their loops; traps not yet lowered.
void endWaitsAtTraps(llvm::Module &module);

} // namespace clast::vulkan
