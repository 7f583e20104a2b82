#pragma once

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Keeps the loops that call large functions from being unrolled, unless a pragma says otherwise.
/// An unroller takes a call for one instruction, but a driver inlines every copy of it.
///
///   for (i = 0; i < 6; ++i) s[i] = march(p + d[i]);   =>   #pragma nounroll
///
/// Needs: calls inlined; no recursion.
void keepLoopsRolled(llvm::Module &module);

} // namespace clast::vulkan
