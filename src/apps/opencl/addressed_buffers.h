#pragma once

#include "apps/opencl/status.h"

#include <map>
#include <memory>
#include <mutex>

namespace clast::opencl {

class Memory;

/// The buffers of a context whose device addresses the application may use.
class AddressedBuffers {
public:
  void add(const std::shared_ptr<Memory> &buffer);
  /// The one that an address leads into or just past; null if there is none.
  std::shared_ptr<Memory> find(cl_ulong address) const;

private:
  mutable std::mutex mutex;
  /// Those over shared memory may overlap.
  std::multimap<cl_ulong, std::weak_ptr<Memory>, std::greater<>> buffers;
  size_t sizeAfterSweep = 0;
};

} // namespace clast::opencl
