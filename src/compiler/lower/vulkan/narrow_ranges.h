#pragma once

#include <llvm/IR/Module.h>

namespace clast::vulkan {

/// Gives a 32-bit form to each costly operation whose operands need 64 bits only in a range that
/// does. A driver keeps one of the two forms, as `wideSpecId` is a constant to it.
///
///   udiv i64 %id, 3   =>   select %wide, (udiv i64 %id, 3), (zext (udiv i32 (trunc %id), 3))
///
/// Needs: the `WorkItem` primitives still in place.
void favourNarrowRanges(llvm::Module &module, uint32_t wideSpecId);

} // namespace clast::vulkan
