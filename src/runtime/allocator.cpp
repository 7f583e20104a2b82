#include "runtime/allocator.h"

#include "runtime/buffer.h"
#include "runtime/device.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace clast::runtime {
namespace {

/// Unused blocks are kept up to this total, for programs that allocate and free in a loop.
constexpr uint64_t idleBytesToKeep = uint64_t{256} << 20;

constexpr VkFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

/// How well memory with these flags suits a placement; 0 if it cannot serve.
int suitability(VkFlags flags, Placement placement, bool unified) {
  bool isMappable = (flags & mappableMemory) == mappableMemory;
  bool isLocal = flags & local;
  bool isCached = flags & cached;
  if (flags & ~(local | mappableMemory | cached))
    return 0;
  switch (placement) {
  case Placement::Reserved:
  case Placement::Shadowed:
  case Placement::Device: return !isLocal ? 0 : 1 + (unified ? isMappable + isCached : !isMappable);
  case Placement::Shared:
  case Placement::Host: return isMappable ? 1 + 2 * isCached + !isLocal : 0;
  case Placement::Upload: return isMappable ? 1 + isLocal : 0;
  }
  return 0;
}

std::optional<Allocation> carve(MemoryBlock &block, uint64_t size, uint64_t alignment) {
  for (auto [offset, length] : block.freeRanges) {
    uint64_t start = roundUp(offset, alignment);
    if (start + size > offset + length)
      continue;
    block.freeRanges.erase(offset);
    if (start != offset)
      block.freeRanges[offset] = start - offset;
    if (start + size != offset + length)
      block.freeRanges[start + size] = offset + length - start - size;
    return Allocation{&block, start, size};
  }
  return std::nullopt;
}

} // namespace

Allocator::Allocator(Device &device, bool stageTransfers)
    : device(device), unified(!stageTransfers && device.adapter().usesHostMemory()) {
  // Buffers with the same usage accept the same memory types, whatever their size.
  if (Outcome<Owned<VkBuffer>> sample = createBuffer(1))
    bufferTypeBits = requirementsOf(*sample).memoryTypeBits;
}

Outcome<Allocation> Allocator::allocateBuffer(uint64_t size, Placement placement) {
  uint64_t alignment = std::max(device.adapter().bufferAlignment, 256U);
  return allocate({roundUp(size, alignment), alignment, bufferTypeBits, placement, true});
}

bool Allocator::isClosedToHost(const std::byte *pointer) {
  std::lock_guard lock(mutex);
  for (const MemoryBlock &block : blocks) {
    uint64_t offset = reinterpret_cast<uintptr_t>(pointer) - block.address;
    if (!block.placement || offset >= block.size)
      continue;
    auto above = block.freeRanges.upper_bound(offset);
    bool isFreed = above != block.freeRanges.begin() &&
                   offset - std::prev(above)->first < std::prev(above)->second;
    return isFreed || block.placement != Placement::Shared;
  }
  return false;
}

Outcome<Allocation> Allocator::allocateImage(const VkMemoryRequirements &requirements) {
  return allocate({requirements.size, requirements.alignment, requirements.memoryTypeBits,
                   Placement::Device, false});
}

std::vector<uint32_t> Allocator::typesFor(const Request &request) const {
  const VkPhysicalDeviceMemoryProperties &memory = device.adapter().memory;
  std::vector<std::pair<int, uint32_t>> candidates;
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    int score = suitability(memory.memoryTypes[type].propertyFlags, request.placement, unified);
    uint64_t heapSize = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
    if (score != 0 && (request.typeBits >> type & 1) && request.size <= heapSize)
      candidates.emplace_back(-score, type);
  }
  std::ranges::sort(candidates);
  std::vector<uint32_t> types(candidates.size());
  std::ranges::transform(candidates, types.begin(), &std::pair<int, uint32_t>::second);
  return types;
}

Outcome<Allocation> Allocator::allocate(const Request &request) {
  std::string cause;
  std::lock_guard lock(mutex);
  for (uint32_t type : typesFor(request)) {
    Outcome<Allocation> allocation = allocateOfType(request, type);
    if (allocation)
      return allocation;
    if (cause.empty() && allocation.error().fault == Fault::Unsupported)
      cause = allocation.error().message;
  }
  return Failure{Fault::OutOfDeviceMemory,
                 "cannot allocate " + std::to_string(request.size) +
                     " bytes: " + (cause.empty() ? "out of memory" : cause)};
}

Outcome<Allocation> Allocator::allocateOfType(const Request &request, uint32_t type) {
  uint64_t held = 0;
  for (MemoryBlock &block : blocks) {
    if (block.type != type || (block.buffer != VK_NULL_HANDLE) != request.forBuffers ||
        block.placement != request.blockPlacement())
      continue;
    held += block.size;
    // A small object would keep a block of a large one from being released.
    if (block.size > largestSharedBlock && request.size < block.size / 2)
      continue;
    if (std::optional<Allocation> allocation = carve(block, request.size, request.alignment))
      return *allocation;
  }

  uint64_t grown = std::clamp(std::bit_ceil(held + 1), smallestBlock, largestSharedBlock);
  Outcome<MemoryBlock> block = createBlock(std::max(grown, request.size), type, request);
  if (!block) {
    releaseUnusedBlocks(0);
    block = createBlock(request.size, type, request);
  }
  CLAST_TRY_ASSIGN(MemoryBlock created, std::move(block));
  blocks.push_back(std::move(created));
  return *carve(blocks.back(), request.size, request.alignment);
}

bool Allocator::fitsInHeap(uint64_t size, uint32_t type) const {
  const VkPhysicalDeviceMemoryProperties &memory = device.adapter().memory;
  uint32_t heap = memory.memoryTypes[type].heapIndex;
  for (const MemoryBlock &block : blocks)
    size += memory.memoryTypes[block.type].heapIndex == heap ? block.size : 0;
  return size <= memory.memoryHeaps[heap].size;
}

std::optional<Allocation> Allocator::import(std::byte *data, uint64_t size) {
  const Adapter &adapter = device.adapter();
  const VkPhysicalDeviceLimits &limits = adapter.limits();
  uint64_t alignment =
      std::max({Buffer::padding, limits.minStorageBufferOffsetAlignment,
                limits.minUniformBufferOffsetAlignment, limits.minTexelBufferOffsetAlignment});
  auto address = reinterpret_cast<uintptr_t>(data);
  std::lock_guard lock(mutex);
  // Half of the allocations that Vulkan allows are left for other uses.
  if (!unified || adapter.hostPageSize == 0 || address % alignment != 0 ||
      imports.size() >= limits.maxMemoryAllocationCount / 2)
    return std::nullopt;

  uint64_t lead = address % adapter.hostPageSize;
  MemoryBlock block{.size = roundUp(lead + size, adapter.hostPageSize),
                    .mapped = data - lead,
                    .source = hostHandle};
  VkMemoryHostPointerPropertiesEXT host{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  Outcome<Owned<VkBuffer>> buffer = createBuffer(block.size, hostHandle);
  if (!buffer || device.vk().GetMemoryHostPointerPropertiesEXT(device.handle(), hostHandle,
                                                               block.mapped, &host) != VK_SUCCESS)
    return std::nullopt;
  block.buffer = std::move(*buffer);
  VkMemoryRequirements needed = requirementsOf(block.buffer);
  auto isUsable = [&](uint32_t type) {
    return ((host.memoryTypeBits & needed.memoryTypeBits) >> type & 1) != 0 &&
           (adapter.memory.memoryTypes[type].propertyFlags & mappableMemory) == mappableMemory;
  };
  while (block.type < adapter.memory.memoryTypeCount && !isUsable(block.type))
    ++block.type;
  VkImportMemoryHostPointerInfoEXT source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                          nullptr, hostHandle, block.mapped};
  if (block.type == adapter.memory.memoryTypeCount || needed.size != block.size ||
      !giveMemory(block, &source))
    return std::nullopt;
  importSizes.insert(size);
  return Allocation{&imports.emplace(data, Import{std::move(block), size})->second.block, lead,
                    size};
}

bool Allocator::isImported(const std::byte *data, uint64_t size) {
  std::lock_guard lock(mutex);
  auto start = reinterpret_cast<uintptr_t>(data);
  for (auto below = std::reverse_iterator(imports.lower_bound(data + size));
       below != imports.rend(); ++below) {
    auto begin = reinterpret_cast<uintptr_t>(below->first);
    if (begin + below->second.size > start)
      return true;
    if (begin + *importSizes.rbegin() <= start)
      break;
  }
  return false;
}

void Allocator::free(const Allocation &allocation) {
  if (!allocation.block)
    return;
  std::lock_guard lock(mutex);
  if (allocation.block->isImported()) {
    auto entry = imports.lower_bound(allocation.block->mapped + allocation.offset);
    while (&entry->second.block != allocation.block)
      ++entry;
    importSizes.erase(importSizes.find(allocation.size));
    imports.erase(entry);
    return;
  }
  auto isThatBlock = [&](const MemoryBlock &block) { return &block == allocation.block; };
  if (allocation.block->source != 0) {
    externalBlocks.remove_if(isThatBlock);
    return;
  }
  auto &ranges = allocation.block->freeRanges;
  auto range = ranges.emplace(allocation.offset, allocation.size).first;
  auto mergeWithNext = [&](auto first) {
    auto next = std::next(first);
    if (next != ranges.end() && first->first + first->second == next->first) {
      first->second += next->second;
      ranges.erase(next);
    }
  };
  mergeWithNext(range);
  if (range != ranges.begin())
    mergeWithNext(std::prev(range));
  if (!allocation.block->isUnused())
    return;
  blocks.splice(blocks.end(), blocks, std::ranges::find_if(blocks, isThatBlock));
  releaseUnusedBlocks(idleBytesToKeep);
}

void Allocator::releaseUnusedBlocks(uint64_t bytesToKeep) {
  // The latest first, or an idle one would crowd out those that are used again and again.
  for (auto block = blocks.end(); block != blocks.begin();) {
    if (!(--block)->isUnused())
      continue;
    if (block->size <= bytesToKeep)
      bytesToKeep -= block->size;
    else
      block = blocks.erase(block);
  }
}

} // namespace clast::runtime
