#include "runtime/external_memory.h"

#include "runtime/device.h"
#include "runtime/device_copy.h"
#include "runtime/stream.h"
#include "support/os/lent_descriptor.h"

#include <algorithm>

namespace clast::runtime {
namespace {

constexpr auto dmaBuffer = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;

} // namespace

VkExternalMemoryHandleTypeFlags findImportableMemory(const InstanceFunctions &vk,
                                                     const Adapter &adapter, bool hasDmaBuffers) {
  VkExternalMemoryHandleTypeFlags types = 0;
  for (auto type : {VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, dmaBuffer}) {
    if (type == dmaBuffer && !hasDmaBuffers)
      continue;
    const VkPhysicalDeviceExternalBufferInfo info{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, nullptr, 0, adapter.bufferUsage(),
        type};
    VkExternalBufferProperties offered{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vk.GetPhysicalDeviceExternalBufferProperties(adapter.handle, &info, &offered);
    const VkFlags features = offered.externalMemoryProperties.externalMemoryFeatures;
    if (features & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT &&
        !(features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT))
      types |= type;
  }
  return types;
}

Outcome<Allocation> Allocator::importBuffer(const ExternalMemory &memory, uint64_t size) {
  MemoryBlock block{.size = roundUp(size, Buffer::padding), .source = memory.type};
  CLAST_TRY_ASSIGN(block.buffer, createBuffer(block.size, memory.type));
  const uint32_t typeBits = requirementsOf(block.buffer).memoryTypeBits;
  return importBlock(std::move(block), typeBits, memory, VK_NULL_HANDLE);
}

Outcome<Allocation> Allocator::importImage(const ExternalMemory &memory,
                                           const VkMemoryRequirements &requirements,
                                           VkImage dedicatedTo) {
  return importBlock({.size = requirements.size, .source = memory.type},
                     requirements.memoryTypeBits, memory, dedicatedTo);
}

Outcome<Allocation> Allocator::importBlock(MemoryBlock block, uint32_t typeBits,
                                           const ExternalMemory &memory, VkImage dedicatedTo) {
  if (memory.type == dmaBuffer) {
    VkMemoryFdPropertiesKHR file{VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
    CLAST_TRY(
        check(device.vk().GetMemoryFdPropertiesKHR(device.handle(), dmaBuffer, memory.file, &file),
              "import memory"));
    typeBits &= file.memoryTypeBits;
  }
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                nullptr, dedicatedTo};
  // OpenCL is not told the exporter's memory type, so the likeliest are tried first.
  Status status = Failure{Fault::InvalidArgument, "no memory type can import the file descriptor"};
  std::lock_guard lock(mutex);
  for (Placement placement : {Placement::Device, Placement::Host}) {
    for (uint32_t type : typesFor({block.size, 1, typeBits, placement})) {
      // The workaround "lend-descriptors".
      os::LentDescriptor lent(memory.file);
      if (lent.number() < 0)
        return Failure{Fault::InvalidArgument, "the file descriptor cannot be duplicated"};
      const VkImportMemoryFdInfoKHR source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                           dedicatedTo ? &dedicated : nullptr, memory.type,
                                           lent.number()};
      block.type = type;
      status = giveMemory(block, &source);
      if (block.pieces.empty())
        continue;
      lent.giveAway();
      CLAST_TRY(std::move(status));
      lent.closeOriginal();
      MemoryBlock &kept = externalBlocks.emplace_back(std::move(block));
      return Allocation{&kept, 0, kept.size};
    }
  }
  return status.error();
}

Outcome<std::shared_ptr<Buffer>> Buffer::import(Device &device, const ExternalMemory &memory,
                                                uint64_t size) {
  CLAST_TRY_ASSIGN(Allocation allocation, device.allocator().importBuffer(memory, size));
  auto buffer = std::make_shared<Buffer>(device.allocator(), allocation, size, nullptr);
  buffer->expose(0, size);
  return buffer;
}

Status recordHandover(Device &device, Stream &stream, const DeviceBox &box, bool acquires) {
  const DeviceBox resolved = resolve(box);
  const auto *bytes = std::get_if<BufferBox>(&resolved);
  const Access access = bytes ? Access::of(bytes->buffer, 0, bytes->buffer->size(), true)
                              : Access::of(std::get<ImageBox>(resolved).image, true);
  CLAST_TRY_ASSIGN(auto *batch, stream.record({&access, 1}));

  constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const uint32_t own = device.adapter().queueFamily;
  const uint32_t from = acquires ? VK_QUEUE_FAMILY_EXTERNAL : own;
  const uint32_t to = acquires ? own : VK_QUEUE_FAMILY_EXTERNAL;
  const VkBufferMemoryBarrier buffer{
      VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,          nullptr, any,          any, from, to,
      bytes ? bytes->buffer->handle() : VK_NULL_HANDLE, 0,       VK_WHOLE_SIZE};
  const VkImageMemoryBarrier image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   nullptr,
                                   any,
                                   any,
                                   VK_IMAGE_LAYOUT_GENERAL,
                                   VK_IMAGE_LAYOUT_GENERAL,
                                   from,
                                   to,
                                   bytes ? VK_NULL_HANDLE : access.image->handle(),
                                   Image::everything};
  device.vk().CmdPipelineBarrier(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, bytes ? 1 : 0,
                                 &buffer, bytes ? 0 : 1, &image);
  return {};
}

} // namespace clast::runtime
