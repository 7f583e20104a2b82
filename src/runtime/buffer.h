#pragma once

#include "runtime/allocator.h"

#include <memory>

namespace clast::runtime {

/// Bytes on a device, undefined at first. Work that uses a buffer keeps it alive.
class Buffer {
public:
  /// Kernels may access whole words and vectors, so memory extends to a multiple of this.
  static constexpr uint64_t padding = 16;
  /// The most that a kernel reaches with 32-bit offsets, of which the highest count as negative.
  static constexpr uint64_t largestWithOffsets = 0xF000'0000;

  static Outcome<std::shared_ptr<Buffer>> create(Device &device, uint64_t size,
                                                 Placement placement = Placement::Device);
  /// One that is no part of `LiveBuffers`, as no pointer of an application leads to it.
  static Outcome<std::shared_ptr<Buffer>> createScratch(Device &device, uint64_t size,
                                                        Placement placement);
  /// A buffer that is the application's own bytes; null if the device cannot use those in place.
  static std::shared_ptr<Buffer> import(Device &device, std::byte *data, uint64_t size);
  static Outcome<std::shared_ptr<Buffer>> import(Device &device, const ExternalMemory &memory,
                                                 uint64_t size);
  Buffer(Allocator &allocator, const Allocation &allocation, uint64_t size, std::byte *hostData)
      : allocator(allocator), allocation(allocation), bytes(size), host(hostData) {}
  Buffer(const Buffer &) = delete;
  ~Buffer();

  /// Tells checked kernels which of its bytes are the application's. At first, all are.
  void expose(uint64_t offset, uint64_t size);

  uint64_t size() const { return bytes; }
  /// Null unless the host can reach the bytes. It must first wait for the work that uses them.
  std::byte *hostData() const { return host; }
  /// Names the memory that the bytes lie in, and says where. Imported buffers may overlap.
  const void *memory() const {
    return block().source != 0 ? static_cast<const void *>(&allocator) : this;
  }
  uint64_t startInMemory() const {
    return block().source != 0 ? reinterpret_cast<uintptr_t>(host) : 0;
  }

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
  std::optional<LiveBuffers::Entry> exposed;
};

/// A part of a buffer. Without a buffer it is a NULL argument.
struct BufferRange {
  BufferRange() = default;
  BufferRange(std::shared_ptr<Buffer> whole) : buffer(std::move(whole)), size(buffer->size()) {}
  BufferRange(std::shared_ptr<Buffer> buffer, uint64_t offset, uint64_t size)
      : buffer(std::move(buffer)), offset(offset), size(size) {}

  /// What a kernel gets for it: 0 for NULL.
  VkDeviceAddress pointer() const {
    return buffer ? buffer->address() + offset + pointerOffset : 0;
  }

  /// Both have a buffer.
  bool overlaps(const BufferRange &other) const {
    uint64_t begin = buffer->startInMemory() + offset;
    uint64_t otherBegin = other.buffer->startInMemory() + other.offset;
    return buffer->memory() == other.buffer->memory() && begin < otherBegin + other.size &&
           otherBegin < begin + size;
  }

  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;
  uint64_t size = 0;
  /// Kernels that take it as `const` do not write it, which lets them run together.
  bool readOnly = false;
  /// Where in the range a kernel's argument points. The kernel may reach all of it from there.
  uint64_t pointerOffset = 0;
};

} // namespace clast::runtime
