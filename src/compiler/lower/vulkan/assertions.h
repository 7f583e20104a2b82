#pragma once

#include "options/forward.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Removes the body that DPC++ links in for its assertion function. That one only notes the failure
/// in a variable, for drivers that have no such function, and lets the work-item go on.
void dropAssertionFallback(llvm::Module &module);

/// Makes a failed assertion print its message before it ends the work-item.
///
///   call @__assert_fail(%test, %file, %line, %function)
///     =>   call @printf("%s:%d: %s: Assertion `%s` failed.\n", ...); call @__assert_fail(...)
///
/// Needs: inlining done, so that the texts are constants; `lowerTraps` and `lowerPrintf` to come.
void printFailedAssertions(llvm::Module &module, const Options &options);

} // namespace clast::vulkan
