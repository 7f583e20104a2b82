#pragma once

#include "runtime/buffer.h"

#include <map>
#include <mutex>

namespace clast::runtime {

/// Lasting addresses for kernels with 32-bit pointers. A buffer gets one when such a kernel first
/// looks at it, and keeps it for life.
class NarrowAddresses {
public:
  Outcome<uint32_t> of(const std::shared_ptr<Buffer> &buffer);

private:
  struct Span {
    uint64_t start;
    uint64_t end;
  };

  std::mutex mutex;
  std::map<std::weak_ptr<Buffer>, Span, std::owner_less<>> spans;
};

} // namespace clast::runtime
