#pragma once

#include "runtime/vulkan_api.h"

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

namespace clast::runtime {

class Device;

enum class Placement {
  /// Fastest for kernels. The host can reach it only on a device that shares the host's memory.
  Device,
  /// Pinned and cached host memory, which the device reads and writes across the bus.
  Host,
  /// For small values that the host writes once and a kernel reads.
  Upload,
};

/// One Vulkan allocation. If it is for buffers, a single VkBuffer spans it.
struct MemoryBlock {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  uint64_t size = 0;
  uint32_t type = 0;
  std::byte *mapped = nullptr;
  /// On a device without addresses, a number that no other block has had.
  VkDeviceAddress address = 0;
  /// Its pages are the application's, and hold one buffer.
  bool isImported = false;
  /// Sizes by offset. No two are adjacent.
  std::map<uint64_t, uint64_t> freeRanges;

  bool isUnused() const { return freeRanges.size() == 1 && freeRanges.begin()->second == size; }
};

struct Allocation {
  MemoryBlock *block = nullptr;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// Carves buffers and images out of large blocks, since Vulkan's own allocations are slow and few.
class Allocator {
public:
  Allocator(Device &device, bool stageTransfers);

  Outcome<Allocation> allocateBuffer(uint64_t size, Placement placement);
  Outcome<Allocation> allocateImage(const VkMemoryRequirements &requirements);
  /// The application's own bytes, if the device can use them in place.
  std::optional<Allocation> import(std::byte *data, uint64_t size);
  /// Whether any of these bytes are imported.
  bool isImported(const std::byte *data, uint64_t size);
  void free(const Allocation &allocation);
  /// A second buffer over the whole of a block, for fewer uses.
  Outcome<Owned<VkBuffer>> createAlias(const MemoryBlock &block, VkBufferUsageFlags usage) const;

  /// Whether the host can use `Placement::Device` memory directly, at full speed.
  bool isUnified() const { return unified; }

private:
  struct Request {
    uint64_t size;
    uint64_t alignment;
    uint32_t typeBits;
    Placement placement;
    bool forBuffers;
  };

  struct Import {
    MemoryBlock block;
    uint64_t size;
  };

  Outcome<Allocation> allocate(const Request &request);
  Outcome<Allocation> allocateOfType(const Request &request, uint32_t type);
  bool fitsInHeap(uint64_t size, uint32_t type) const;
  Outcome<MemoryBlock> createBlock(uint64_t size, uint32_t type, const Request &request);
  Outcome<Owned<VkBuffer>> createBuffer(uint64_t size, bool imported = false) const;
  VkMemoryRequirements requirementsOf(VkBuffer buffer) const;
  /// `source` extends Vulkan's description of the allocation, and may be null.
  Status giveMemory(MemoryBlock &block, const void *source);
  void releaseUnusedBlocks(uint64_t bytesToKeep);

  Device &device;
  bool unified = false;
  uint32_t bufferTypeBits = 0;
  uint64_t nextNumber = uint64_t{1} << 32;
  std::mutex mutex;
  std::list<MemoryBlock> blocks;
  /// By their first byte. They may overlap, so the largest size bounds a search.
  std::multimap<const std::byte *, Import> imports;
  std::multiset<uint64_t> importSizes;
};

} // namespace clast::runtime
