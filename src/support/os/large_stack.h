#pragma once

#include <cstddef>
#include <functional>

namespace clast::os {

/// Runs `work` on a thread with a stack of this many bytes, if one can be had, and waits for it.
void runOnLargeStack(size_t bytes, std::function<void()> work);

} // namespace clast::os
