#pragma once

#include "runtime/live_buffers.h"
#include "runtime/vulkan_api.h"
#include "support/os/pages.h"

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace clast::runtime {

class Device;

constexpr VkFlags mappableMemory =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

enum class Placement {
  /// Fastest for kernels. The host can reach it only on a device that shares the host's memory.
  Device,
  /// Pinned and cached host memory, which the device reads and writes across the bus.
  Host,
  /// For small values that the host writes once and a kernel reads.
  Upload,

  // The device addresses of these three are pointers for the host too: nothing else lies there.
  /// As `Device`. The host must not use the pointers.
  Reserved,
  /// As `Device`. The pointers lead to memory of the host's, which transfers keep up to date.
  Shadowed,
  /// As `Host`. The pointers lead to the memory itself.
  Shared,
};

constexpr bool isOnDevice(Placement placement) {
  return placement == Placement::Device || placement == Placement::Reserved ||
         placement == Placement::Shadowed;
}
constexpr bool givesPointers(Placement placement) { return placement >= Placement::Reserved; }

/// Memory that another program or API has exported. An import that succeeds takes over the file.
struct ExternalMemory {
  VkExternalMemoryHandleTypeFlagBits type;
  int file;
};

/// Vulkan memory. If it is for buffers, a single VkBuffer spans it.
struct MemoryBlock {
  /// The host's addresses that equal the block's device addresses, unless it is mapped there.
  os::Pages hostRange;
  /// One allocation, or several behind a sparse buffer.
  std::vector<Owned<VkDeviceMemory>> pieces;
  Owned<VkBuffer> buffer;
  uint64_t size = 0;
  uint32_t type = 0;
  std::byte *mapped = nullptr;
  /// On a device without addresses, a number that no other block has had.
  VkDeviceAddress address = 0;
  /// Only if that gives pointers. Other blocks serve every placement that their type suits.
  std::optional<Placement> placement;
  bool isSparse = false;
  /// Not 0 if the memory was imported. It then holds one object.
  VkExternalMemoryHandleTypeFlags source = 0;
  /// Sizes by offset. No two are adjacent.
  std::map<uint64_t, uint64_t> freeRanges;

  /// Its pages are the application's.
  bool isImported() const {
    return source == VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
  }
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

  /// Whether the device can have such memory at all.
  bool offers(Placement placement) const;
  /// Whether a pointer is one of those handed out, and leads to freed memory or the device's.
  bool isClosedToHost(const std::byte *pointer);

  Outcome<Allocation> allocateBuffer(uint64_t size, Placement placement);
  Outcome<Allocation> allocateImage(const VkMemoryRequirements &requirements);
  /// The application's own bytes, if the device can use them in place.
  std::optional<Allocation> import(std::byte *data, uint64_t size);
  Outcome<Allocation> importBuffer(const ExternalMemory &memory, uint64_t size);
  /// `dedicatedTo` may be null.
  Outcome<Allocation> importImage(const ExternalMemory &memory,
                                  const VkMemoryRequirements &requirements, VkImage dedicatedTo);
  /// Whether any of these bytes are imported.
  bool isImported(const std::byte *data, uint64_t size);
  void free(const Allocation &allocation);
  /// A second buffer over the whole of a block that is not sparse, for fewer uses.
  Outcome<Owned<VkBuffer>> createAlias(const MemoryBlock &block, VkBufferUsageFlags usage) const;

  /// Whether the host can use `Placement::Device` memory directly, at full speed.
  bool isUnified() const { return unified; }
  LiveBuffers &liveBuffers() { return live; }

private:
  struct Request {
    uint64_t size;
    uint64_t alignment;
    uint32_t typeBits;
    Placement placement;
    bool forBuffers;

    std::optional<Placement> blockPlacement() const {
      return givesPointers(placement) ? std::optional(placement) : std::nullopt;
    }
  };

  struct Import {
    MemoryBlock block;
    uint64_t size;
  };

  static constexpr uint64_t smallestBlock = uint64_t{4} << 20;
  static constexpr uint64_t largestSharedBlock = uint64_t{128} << 20;
  static constexpr auto hostHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

  Outcome<Allocation> allocate(const Request &request);
  /// The best first.
  std::vector<uint32_t> typesFor(const Request &request) const;
  Outcome<Allocation> allocateOfType(const Request &request, uint32_t type);
  bool fitsInHeap(uint64_t size, uint32_t type) const;
  void releaseUnusedBlocks(uint64_t bytesToKeep);

  // In external_memory.cpp.
  Outcome<Allocation> importBlock(MemoryBlock block, uint32_t typeBits,
                                  const ExternalMemory &memory, VkImage dedicatedTo);

  // In memory_block.cpp.
  Outcome<MemoryBlock> createBlock(uint64_t size, uint32_t type, const Request &request);
  /// False if the host has something else at its addresses.
  Outcome<bool> fillBlock(MemoryBlock &block, const Request &request);
  Outcome<Owned<VkBuffer>> createBuffer(uint64_t size, VkExternalMemoryHandleTypeFlags source = 0,
                                        VkBufferCreateFlags flags = 0) const;
  Status giveBuffer(MemoryBlock &block, Placement placement) const;
  VkMemoryRequirements requirementsOf(VkBuffer buffer) const;
  /// `source` extends Vulkan's description of the allocation, and may be null.
  Status giveMemory(MemoryBlock &block, const void *source);
  Status giveSparseMemory(MemoryBlock &block);
  Outcome<Owned<VkDeviceMemory>> allocatePiece(const MemoryBlock &block, uint64_t size,
                                               const void *source) const;

  Device &device;
  bool unified = false;
  uint32_t bufferTypeBits = 0;
  uint64_t nextNumber = uint64_t{1} << 32;
  std::mutex mutex;
  /// A block goes to the end when its last allocation is freed.
  std::list<MemoryBlock> blocks;
  std::list<MemoryBlock> externalBlocks;
  /// By their first byte. They may overlap, so the largest size bounds a search.
  std::multimap<const std::byte *, Import> imports;
  std::multiset<uint64_t> importSizes;
  LiveBuffers live;
};

} // namespace clast::runtime
