#pragma once

#include <cstdint>

namespace clast::worker {

/// The bytes of this process that count against RLIMIT_DATA. No other thread may allocate
/// meanwhile.
uint64_t dataSize();

} // namespace clast::worker
