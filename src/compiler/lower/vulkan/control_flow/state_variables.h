#pragma once

namespace llvm {
class Function;
}

namespace clast::vulkan {

/// Keeps the values of a cycle with many entries in few variables, each of which serves values that
/// are never alive together. Such a cycle becomes a loop around a switch, as a coroutine is. A
/// driver cannot tell which case follows which, so it would keep a register for every value.
///
/// Needs: every block reachable. Leaves: loads and stores of variables that can be promoted.
void shareStateVariables(llvm::Function &function);

} // namespace clast::vulkan
