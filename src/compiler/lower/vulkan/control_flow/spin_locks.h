#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Makes the code from a spin lock's loop to its release a part of that loop. Lanes that run in
/// lockstep leave a loop together, so the one that holds the lock would wait for those that wait
/// for it. An optimizer leaves every lock in this form, whatever its source said.
///
///   while (atomic_xchg(lock, 1)) {}        for (;;)
///   ++*count;                         =>     if (!atomic_xchg(lock, 1)) {
///   atomic_xchg(lock, 0);                      ++*count; atomic_xchg(lock, 0); break;
///                                            }
///
/// Where a release can be reached past the loop, one new loop takes in all that may wait for it.
///
/// Needs: calls inlined, and memory not yet lowered.
void encloseCriticalSections(llvm::Module &module);

} // namespace clast::vulkan
