#pragma once

#include "runtime/allocator.h"

#include <memory>

namespace clast::runtime {

/// Bytes on a device, undefined at first. Work that uses a buffer keeps it alive.
class Buffer {
public:
  /// Kernels may access whole words and vectors, so memory extends to a multiple of this.
  static constexpr uint64_t padding = 16;

  static Outcome<std::shared_ptr<Buffer>> create(Device &device, uint64_t size,
                                                 Placement placement = Placement::Device);
  Buffer(Allocator &allocator, const Allocation &allocation, uint64_t size, std::byte *hostData)
      : allocator(allocator), allocation(allocation), bytes(size), host(hostData) {}
  Buffer(const Buffer &) = delete;
  ~Buffer() { allocator.free(allocation); }

  uint64_t size() const { return bytes; }
  /// Null unless the host can reach the bytes. It must first wait for the work that uses them.
  std::byte *hostData() const { return host; }

  /// Buffers share Vulkan buffers; this one starts at `base()` within `handle()`.
  VkBuffer handle() const { return allocation.block->buffer; }
  const MemoryBlock &block() const { return *allocation.block; }
  uint64_t base() const { return allocation.offset; }
  VkDeviceAddress address() const { return allocation.block->address + allocation.offset; }

private:
  Allocator &allocator;
  Allocation allocation;
  uint64_t bytes;
  std::byte *host;
};

/// A part of a buffer. Without a buffer it is a NULL argument.
struct BufferRange {
  BufferRange() = default;
  BufferRange(std::shared_ptr<Buffer> whole) : buffer(std::move(whole)), size(buffer->size()) {}
  BufferRange(std::shared_ptr<Buffer> buffer, uint64_t offset, uint64_t size)
      : buffer(std::move(buffer)), offset(offset), size(size) {}

  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;
  uint64_t size = 0;
  /// Kernels that take it as `const` do not write it, which lets them run together.
  bool readOnly = false;
};

} // namespace clast::runtime
