#include "runtime/buffer.h"

#include "runtime/device.h"

#include <algorithm>

namespace clast::runtime {

Outcome<std::shared_ptr<Buffer>> Buffer::create(Device &device, uint64_t size,
                                                Placement placement) {
  CLAST_TRY_ASSIGN(std::shared_ptr<Buffer> buffer, createScratch(device, size, placement));
  buffer->expose(0, size);
  return buffer;
}

Outcome<std::shared_ptr<Buffer>> Buffer::createScratch(Device &device, uint64_t size,
                                                       Placement placement) {
  uint64_t limit = device.adapter().maxBufferSize;
  if (placement == Placement::Device && size > limit)
    return Failure{Fault::OutOfDeviceMemory, "a buffer of " + std::to_string(size) +
                                                 " bytes is past the device's limit of " +
                                                 std::to_string(limit)};
  Allocator &allocator = device.allocator();
  CLAST_TRY_ASSIGN(Allocation allocation,
                   allocator.allocateBuffer(std::max(size, padding), placement));
  std::byte *mapped = allocation.block->mapped;
  bool reachable = mapped && (!isOnDevice(placement) || allocator.isUnified());
  return std::make_shared<Buffer>(allocator, allocation, size,
                                  reachable ? mapped + allocation.offset : nullptr);
}

std::shared_ptr<Buffer> Buffer::import(Device &device, std::byte *data, uint64_t size) {
  std::optional<Allocation> allocation = device.allocator().import(data, size);
  if (!allocation)
    return nullptr;
  auto buffer = std::make_shared<Buffer>(device.allocator(), *allocation, size, data);
  buffer->expose(0, size);
  return buffer;
}

Buffer::~Buffer() {
  if (exposed)
    allocator.liveBuffers().remove(*exposed);
  allocator.free(allocation);
}

void Buffer::expose(uint64_t offset, uint64_t size) {
  LiveBuffers &live = allocator.liveBuffers();
  if (auto before = std::exchange(exposed, live.add({address() + offset, size})))
    live.remove(*before);
}

} // namespace clast::runtime
