// How the allocator gets its blocks from Vulkan, and their addresses from the host.

#include "runtime/buffer.h"
#include "runtime/device.h"
#include "support/os/write_signals.h"

#include <algorithm>
#include <bit>

namespace clast::runtime {
namespace {

constexpr uint64_t largestHostPage = 1 << 16;
/// Some drivers give addresses in the half that belongs to the operating system.
constexpr uint64_t endOfHostAddresses = uint64_t{1} << 47;
/// Enough blocks to get past a heap of some gibibytes.
constexpr size_t mostCollisions = 64;

VkExternalMemoryBufferCreateInfo importedFrom(VkExternalMemoryHandleTypeFlags source) {
  return {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, source};
}

VkDeviceAddress addressOf(const Device &device, VkBuffer buffer) {
  VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer};
  return device.vk().GetBufferDeviceAddress(device.handle(), &info);
}

bool isMappedAtAddress(const MemoryBlock &block) {
  return reinterpret_cast<uintptr_t>(block.mapped) == block.address;
}

/// Of all pieces of a sparse block but the last.
uint64_t pieceSize(const Adapter &adapter) {
  return std::bit_floor(std::min(adapter.largestAllocation, uint64_t{2} << 30));
}

Status mapAnywhere(const Device &device, MemoryBlock &block) {
  void *mapped = nullptr;
  CLAST_TRY(check(
      device.vk().MapMemory(device.handle(), block.pieces.front(), 0, VK_WHOLE_SIZE, 0, &mapped),
      "map memory"));
  block.mapped = static_cast<std::byte *>(mapped);
  return {};
}

/// Replaces the block's host range with its memory.
Status mapAtAddress(const Device &device, MemoryBlock &block) {
  const Adapter &adapter = device.adapter();
  if (adapter.placedMapAlignment == 0 || block.address % adapter.placedMapAlignment != 0)
    return Failure{Fault::Unsupported, "the device cannot map memory at its address"};
  auto map =
      reinterpret_cast<placedMaps::MapFunction>(device.instance().functions().GetDeviceProcAddr(
          device.handle(), placedMaps::mapFunctionName));
  block.mapped = block.hostRange.data();
  uint64_t rest = block.size;
  for (const Owned<VkDeviceMemory> &piece : block.pieces) {
    placedMaps::PlacedInfo place{.pPlacedAddress = block.hostRange.data()};
    placedMaps::MapInfo info{.pNext = &place, .flags = placedMaps::placedFlag, .memory = piece};
    void *mapped = nullptr;
    CLAST_TRY(check(map(device.handle(), &info, &mapped), "map memory"));
    uint64_t size = &piece == &block.pieces.back() ? rest : pieceSize(adapter);
    block.hostRange.disown(size);
    rest -= size;
  }
  return {};
}

/// False if the host has something else there.
bool claimHostRange(MemoryBlock &block) {
  if (block.address >= endOfHostAddresses)
    return block.placement == Placement::Reserved;
  using enum os::Pages::Access;
  block.hostRange = os::Pages::at(block.address, block.size,
                                  block.placement == Placement::Shadowed ? ReadWrite : None);
  return block.hostRange.data() != nullptr;
}

} // namespace

bool Allocator::offers(Placement placement) const {
  if (!givesPointers(placement))
    return true;
  const MemoryBlock &sample = device.placeholder()->block();
  if (!device.adapter().hasPointers())
    return false;
  if (placement == Placement::Reserved || isMappedAtAddress(sample))
    return true;
  return sample.address < endOfHostAddresses &&
         (placement == Placement::Shadowed || device.adapter().placedMapAlignment != 0);
}

Outcome<MemoryBlock> Allocator::createBlock(uint64_t size, uint32_t type, const Request &request) {
  bool forPointers = givesPointers(request.placement);
  if (forPointers)
    size = roundUp(size, largestHostPage);
  // A software device grants any amount, and the process is killed when it touches too much.
  if ((request.placement == Placement::Device || forPointers) && !fitsInHeap(size, type))
    return Failure{Fault::OutOfDeviceMemory};
  // A block whose addresses the host uses stays until the end, so that the next gets other ones.
  std::vector<MemoryBlock> collided;
  while (collided.size() < mostCollisions) {
    MemoryBlock block{.size = size,
                      .type = type,
                      .placement = request.blockPlacement(),
                      .freeRanges = {{0, size}}};
    CLAST_TRY_ASSIGN(bool isUsable, fillBlock(block, request));
    if (isUsable)
      return block;
    collided.push_back(std::move(block));
    size = std::max(size, std::min(2 * size, largestSharedBlock));
  }
  return Failure{Fault::Unsupported, "the host uses every address that the device gives"};
}

Outcome<bool> Allocator::fillBlock(MemoryBlock &block, const Request &request) {
  const Adapter &adapter = device.adapter();
  if (request.forBuffers)
    CLAST_TRY(giveBuffer(block, request.placement));
  if (block.isSparse) {
    block.address = addressOf(device, block.buffer);
    if (block.placement && !claimHostRange(block))
      return false;
    CLAST_TRY(giveSparseMemory(block));
  } else {
    CLAST_TRY(giveMemory(block, nullptr));
    bool isPlaced = block.placement == Placement::Shared && adapter.placedMapAlignment != 0;
    if (request.forBuffers && !isPlaced &&
        (adapter.memory.memoryTypes[block.type].propertyFlags & mappableMemory) == mappableMemory)
      CLAST_TRY(mapAnywhere(device, block));
    if (block.placement && !isMappedAtAddress(block) && !claimHostRange(block))
      return false;
  }
  if (block.placement == Placement::Shared && !isMappedAtAddress(block))
    CLAST_TRY(mapAtAddress(device, block));
  return true;
}

Status Allocator::giveBuffer(MemoryBlock &block, Placement placement) const {
  const Adapter &adapter = device.adapter();
  // Pinned memory is mapped where the driver likes, so its pieces would not lie side by side.
  if (block.size > adapter.largestAllocation && adapter.vulkanFeatures.core.sparseBinding &&
      adapter.hasDeviceAddresses() && (block.placement || isOnDevice(placement))) {
    CLAST_TRY_ASSIGN(block.buffer,
                     createBuffer(block.size, 0, VK_BUFFER_CREATE_SPARSE_BINDING_BIT));
    block.isSparse = (requirementsOf(block.buffer).memoryTypeBits >> block.type & 1) != 0;
  }
  // A driver may grant an allocation past the size that it promises.
  if (!block.isSparse) {
    CLAST_TRY_ASSIGN(block.buffer, createBuffer(block.size));
  }
  return {};
}

Outcome<Owned<VkBuffer>> Allocator::createBuffer(uint64_t size,
                                                 VkExternalMemoryHandleTypeFlags source,
                                                 VkBufferCreateFlags flags) const {
  const VkExternalMemoryBufferCreateInfo imported = importedFrom(source);
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = source != 0 ? &imported : nullptr,
                          .flags = flags,
                          .size = size,
                          .usage = device.adapter().bufferUsage()};
  return device.create(device.vk().CreateBuffer, device.vk().DestroyBuffer, info,
                       "create a buffer");
}

Outcome<Owned<VkBuffer>> Allocator::createAlias(const MemoryBlock &block,
                                                VkBufferUsageFlags usage) const {
  if (block.isSparse)
    return Failure{Fault::Unsupported,
                   "a buffer this large cannot hold an image that the device cannot write"};
  const DeviceFunctions &vk = device.vk();
  const VkExternalMemoryBufferCreateInfo imported = importedFrom(block.source);
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = block.source != 0 ? &imported : nullptr,
                          .size = block.size,
                          .usage = usage};
  CLAST_TRY_ASSIGN(Owned<VkBuffer> alias,
                   device.create(vk.CreateBuffer, vk.DestroyBuffer, info, "create a buffer"));
  CLAST_TRY(check(vk.BindBufferMemory(device.handle(), alias, block.pieces.front(), 0),
                  "create a buffer"));
  return alias;
}

VkMemoryRequirements Allocator::requirementsOf(VkBuffer buffer) const {
  VkMemoryRequirements requirements;
  device.vk().GetBufferMemoryRequirements(device.handle(), buffer, &requirements);
  return requirements;
}

Outcome<Owned<VkDeviceMemory>> Allocator::allocatePiece(const MemoryBlock &block, uint64_t size,
                                                        const void *source) const {
  bool addressed = block.buffer && device.adapter().hasDeviceAddresses();
  VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, source,
                                  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, addressed ? &flags : source,
                            size, block.type};
  // A software device may keep its memory in a file.
  os::NoWriteSignals quiet;
  return device.create(device.vk().AllocateMemory, device.vk().FreeMemory, info, "allocate");
}

Status Allocator::giveMemory(MemoryBlock &block, const void *source) {
  uint64_t size = block.buffer ? requirementsOf(block.buffer).size : block.size;
  CLAST_TRY_ASSIGN(Owned<VkDeviceMemory> memory, allocatePiece(block, size, source));
  block.pieces.push_back(std::move(memory));
  if (!block.buffer)
    return {};
  CLAST_TRY(check(device.vk().BindBufferMemory(device.handle(), block.buffer, block.pieces[0], 0),
                  "allocate"));
  block.address =
      device.adapter().hasDeviceAddresses()
          ? addressOf(device, block.buffer)
          : std::exchange(nextNumber, nextNumber + roundUp(block.size + 1, smallestBlock));
  return {};
}

Status Allocator::giveSparseMemory(MemoryBlock &block) {
  const DeviceFunctions &vk = device.vk();
  VkMemoryRequirements needed = requirementsOf(block.buffer);
  std::vector<VkSparseMemoryBind> binds;
  for (uint64_t offset = 0; offset < needed.size; offset += binds.back().size) {
    uint64_t size = std::min(pieceSize(device.adapter()), needed.size - offset);
    CLAST_TRY_ASSIGN(Owned<VkDeviceMemory> memory, allocatePiece(block, size, nullptr));
    binds.push_back({offset, size, memory});
    block.pieces.push_back(std::move(memory));
  }

  VkFenceCreateInfo unsignaled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  CLAST_TRY_ASSIGN(Owned<VkFence> bound,
                   device.create(vk.CreateFence, vk.DestroyFence, unsignaled, "create a fence"));
  VkSparseBufferMemoryBindInfo buffer{block.buffer, uint32_t(binds.size()), binds.data()};
  VkBindSparseInfo info{
      .sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &buffer};
  VkQueue queue = VK_NULL_HANDLE;
  vk.GetDeviceQueue(device.handle(), device.adapter().queueFamily, 0, &queue);
  VkFence fence = bound;
  {
    std::lock_guard lock(device.vulkanQueueMutex());
    CLAST_TRY(check(vk.QueueBindSparse(queue, 1, &info, fence), "allocate"));
  }
  return check(vk.WaitForFences(device.handle(), 1, &fence, true, UINT64_MAX), "allocate");
}

} // namespace clast::runtime
