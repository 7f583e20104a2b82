#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// In a function with many calls, turns a small switch that only computes a value into selects. A
/// driver would do the same, but for each call that it inlines, and branches cost it the most time.
///
///   switch (n) { case 0: r = a; break; case 1: r = a >> 8; }   =>   r = n == 1 ? a >> 8 : a
void flattenValueSwitches(llvm::Module &module);

} // namespace clast::vulkan
