#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Turns a switch with few cases back into the tests that it was mostly made from. A driver would
/// search the cases by halves, and lanes that reach one block from both halves run it twice.
///
///   switch (c) { case 1: A; case 3: case 5: B; }   =>   if (c == 1) A; else if (...) B;
void expandSmallSwitches(llvm::Module &module);

} // namespace clast::vulkan
