#include "runtime/allocator.h"

#include "runtime/buffer.h"
#include "runtime/device.h"
#include "support/os/write_signals.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace clast::runtime {
namespace {

constexpr uint64_t smallestBlock = uint64_t{4} << 20;
constexpr uint64_t largestSharedBlock = uint64_t{128} << 20;
/// Unused blocks are kept up to this total, for programs that allocate and free in a loop.
constexpr uint64_t idleBytesToKeep = uint64_t{256} << 20;

constexpr VkFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

constexpr auto hostHandle = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
constexpr VkExternalMemoryBufferCreateInfo inHostMemory{
    VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, hostHandle};

/// How well memory with these flags suits a placement; 0 if it cannot serve.
int suitability(VkFlags flags, Placement placement, bool unified) {
  bool isMappable = (flags & mappable) == mappable;
  bool isLocal = flags & local;
  bool isCached = flags & cached;
  if (flags & ~(local | mappable | cached))
    return 0;
  switch (placement) {
  case Placement::Device: return !isLocal ? 0 : 1 + (unified ? isMappable + isCached : !isMappable);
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

Outcome<Allocation> Allocator::allocateImage(const VkMemoryRequirements &requirements) {
  return allocate({requirements.size, requirements.alignment, requirements.memoryTypeBits,
                   Placement::Device, false});
}

Outcome<Allocation> Allocator::allocate(const Request &request) {
  const VkPhysicalDeviceMemoryProperties &memory = device.adapter().memory;
  std::vector<std::pair<int, uint32_t>> candidates;
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    int score = suitability(memory.memoryTypes[type].propertyFlags, request.placement, unified);
    uint64_t heapSize = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
    if (score != 0 && (request.typeBits >> type & 1) && request.size <= heapSize)
      candidates.emplace_back(-score, type);
  }
  std::ranges::sort(candidates);

  std::lock_guard lock(mutex);
  for (auto [score, type] : candidates)
    if (Outcome<Allocation> allocation = allocateOfType(request, type))
      return allocation;
  return Failure{Fault::OutOfDeviceMemory,
                 "cannot allocate " + std::to_string(request.size) + " bytes: out of memory"};
}

Outcome<Allocation> Allocator::allocateOfType(const Request &request, uint32_t type) {
  uint64_t held = 0;
  for (MemoryBlock &block : blocks) {
    if (block.type != type || (block.buffer != VK_NULL_HANDLE) != request.forBuffers)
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

Outcome<Owned<VkBuffer>> Allocator::createBuffer(uint64_t size, bool imported) const {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = imported ? &inHostMemory : nullptr,
                          .size = size};
  info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  if (device.adapter().hasDeviceAddresses())
    info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return device.create(device.vk().CreateBuffer, device.vk().DestroyBuffer, info,
                       "create a buffer");
}

Outcome<Owned<VkBuffer>> Allocator::createAlias(const MemoryBlock &block,
                                                VkBufferUsageFlags usage) const {
  const DeviceFunctions &vk = device.vk();
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = block.isImported ? &inHostMemory : nullptr,
                          .size = block.size,
                          .usage = usage};
  CLAST_TRY_ASSIGN(Owned<VkBuffer> alias,
                   device.create(vk.CreateBuffer, vk.DestroyBuffer, info, "create a buffer"));
  CLAST_TRY(check(vk.BindBufferMemory(device.handle(), alias, block.memory, 0), "create a buffer"));
  return alias;
}

bool Allocator::fitsInHeap(uint64_t size, uint32_t type) const {
  const VkPhysicalDeviceMemoryProperties &memory = device.adapter().memory;
  uint32_t heap = memory.memoryTypes[type].heapIndex;
  for (const MemoryBlock &block : blocks)
    size += memory.memoryTypes[block.type].heapIndex == heap ? block.size : 0;
  return size <= memory.memoryHeaps[heap].size;
}

Outcome<MemoryBlock> Allocator::createBlock(uint64_t size, uint32_t type, const Request &request) {
  // A software device grants any amount, and the process is killed when it touches too much.
  if (request.placement == Placement::Device && !fitsInHeap(size, type))
    return Failure{Fault::OutOfDeviceMemory};
  MemoryBlock block{.size = size, .type = type, .freeRanges = {{0, size}}};
  if (request.forBuffers) {
    CLAST_TRY_ASSIGN(block.buffer, createBuffer(size));
  }
  CLAST_TRY(giveMemory(block, nullptr));
  if (request.forBuffers &&
      (device.adapter().memory.memoryTypes[type].propertyFlags & mappable) == mappable) {
    void *mapped = nullptr;
    CLAST_TRY(
        check(device.vk().MapMemory(device.handle(), block.memory, 0, VK_WHOLE_SIZE, 0, &mapped),
              "map memory"));
    block.mapped = static_cast<std::byte *>(mapped);
  }
  return block;
}

VkMemoryRequirements Allocator::requirementsOf(VkBuffer buffer) const {
  VkMemoryRequirements requirements;
  device.vk().GetBufferMemoryRequirements(device.handle(), buffer, &requirements);
  return requirements;
}

Status Allocator::giveMemory(MemoryBlock &block, const void *source) {
  const DeviceFunctions &vk = device.vk();
  bool addressed = block.buffer && device.adapter().hasDeviceAddresses();
  VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, source,
                                  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, addressed ? &flags : source,
                            block.buffer ? requirementsOf(block.buffer).size : block.size,
                            block.type};
  // A software device may keep its memory in a file.
  os::NoWriteSignals quiet;
  CLAST_TRY_ASSIGN(block.memory, device.create(vk.AllocateMemory, vk.FreeMemory, info, "allocate"));
  if (block.buffer)
    CLAST_TRY(
        check(vk.BindBufferMemory(device.handle(), block.buffer, block.memory, 0), "allocate"));
  if (addressed) {
    VkBufferDeviceAddressInfo buffer{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                     block.buffer};
    block.address = vk.GetBufferDeviceAddress(device.handle(), &buffer);
  } else if (block.buffer) {
    block.address = std::exchange(nextNumber, nextNumber + roundUp(block.size + 1, smallestBlock));
  }
  return {};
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
                    .isImported = true};
  VkMemoryHostPointerPropertiesEXT host{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  Outcome<Owned<VkBuffer>> buffer = createBuffer(block.size, true);
  if (!buffer || device.vk().GetMemoryHostPointerPropertiesEXT(device.handle(), hostHandle,
                                                               block.mapped, &host) != VK_SUCCESS)
    return std::nullopt;
  block.buffer = std::move(*buffer);
  VkMemoryRequirements needed = requirementsOf(block.buffer);
  auto isUsable = [&](uint32_t type) {
    return ((host.memoryTypeBits & needed.memoryTypeBits) >> type & 1) != 0 &&
           (adapter.memory.memoryTypes[type].propertyFlags & mappable) == mappable;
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
  if (allocation.block->isImported) {
    auto entry = imports.lower_bound(allocation.block->mapped + allocation.offset);
    while (&entry->second.block != allocation.block)
      ++entry;
    importSizes.erase(importSizes.find(allocation.size));
    imports.erase(entry);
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
  if (allocation.block->isUnused())
    releaseUnusedBlocks(idleBytesToKeep);
}

void Allocator::releaseUnusedBlocks(uint64_t bytesToKeep) {
  blocks.remove_if([&](const MemoryBlock &block) {
    if (!block.isUnused())
      return false;
    if (block.size > bytesToKeep)
      return true;
    bytesToKeep -= block.size;
    return false;
  });
}

} // namespace clast::runtime
