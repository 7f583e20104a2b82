#pragma once

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class ScalarEvolution;
}

namespace clast::checks {

/// No device has more work-items along one axis of a group.
constexpr uint32_t largestLocalSize = 4096;

/// An i32 that `value` is at most, and 0 at least, where the builder stands; null if there is none.
/// It is made of constants and the work-group's size, which a driver knows when it compiles.
///
///   for (k = 0; k < 32; ++k) ... 32 * get_local_id(1) + k   =>   32 * (get_local_size(1) - 1) + 31
llvm::Value *emitUpperBound(llvm::IRBuilderBase &builder, llvm::Value *value,
                            llvm::ScalarEvolution &evolution);

} // namespace clast::checks
