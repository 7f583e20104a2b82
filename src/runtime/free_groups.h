#pragma once

#include "runtime/range.h"

/// Work-groups for a kernel that `ignoresWorkGroups`. They need not divide the range, so a few
/// sizes serve every launch.
namespace clast::runtime {

/// The application's size if that is a good one, but small enough to give every compute unit work.
Size3 chooseFreeGroups(const Range &range, const clast::Kernel &kernel, const Adapter &adapter);

/// The range with work-items added to fill its last groups.
WideSize3 padToGroups(const WideSize3 &globalSize, const Size3 &localSize);

} // namespace clast::runtime
