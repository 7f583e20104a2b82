#include "apps/opencl/addressed_buffers.h"

#include "apps/opencl/memory.h"

namespace clast::opencl {

void AddressedBuffers::add(const std::shared_ptr<Memory> &buffer) {
  std::lock_guard lock(mutex);
  if (buffers.size() > 2 * sizeAfterSweep) {
    std::erase_if(buffers, [](const auto &entry) { return entry.second.expired(); });
    sizeAfterSweep = buffers.size();
  }
  buffers.emplace(buffer->deviceAddress, buffer);
}

std::shared_ptr<Memory> AddressedBuffers::find(cl_ulong address) const {
  // The last reference may end here, and with it run the application's callbacks.
  std::vector<std::shared_ptr<Memory>> candidates;
  std::lock_guard lock(mutex);
  for (auto below = buffers.lower_bound(address); below != buffers.end(); ++below) {
    const std::shared_ptr<Memory> &buffer = candidates.emplace_back(below->second.lock());
    if (buffer && address - below->first <= buffer->size)
      return buffer;
  }
  return nullptr;
}

} // namespace clast::opencl
