#include "apps/opencl/transfers.h"

#include "apps/opencl/memory_uses.h"
#include "apps/opencl/pointed_bytes.h"
#include "runtime/device_copy.h"

namespace clast::opencl {
namespace {

using runtime::BufferBox;
using runtime::Extent;
using runtime::ImageBox;

/// Both boxes list their rows in rising order, so one walk through them finds any that meet.
bool overlap(const BufferBox &first, const BufferBox &second, const Extent &extent) {
  auto startOf = [&](const BufferBox &box, uint64_t row) {
    return box.offset + box.pitches.offsetOf({0, row % extent[1], row / extent[1]});
  };
  uint64_t rows = first.buffer == second.buffer ? extent[1] * extent[2] : 0;
  for (uint64_t firstRow = 0, secondRow = 0; firstRow < rows && secondRow < rows;) {
    uint64_t a = startOf(first, firstRow);
    uint64_t b = startOf(second, secondRow);
    if (a < b + extent[0] && b < a + extent[0])
      return true;
    ++(a < b ? firstRow : secondRow);
  }
  return false;
}

bool overlap(const ImageBox &first, const ImageBox &second, const Extent &extent) {
  bool meet = first.image == second.image && first.mipLevel == second.mipLevel;
  for (int axis = 0; axis < 3; ++axis)
    meet &= first.origin[axis] < second.origin[axis] + extent[axis] &&
            second.origin[axis] < first.origin[axis] + extent[axis];
  return meet;
}

bool overlap(const runtime::DeviceBox &first, const runtime::DeviceBox &second,
             const Extent &extent) {
  if (first.index() != second.index())
    return false;
  return std::visit(
      [&]<class Box>(const Box &box) { return overlap(box, std::get<Box>(second), extent); },
      first);
}

} // namespace

Work copyWork(runtime::DeviceBox to, runtime::DeviceBox from, const Extent &extent) {
  // A buffer over shared memory may be read into that very memory.
  const auto *target = std::get_if<BufferBox>(&to);
  const auto *source = std::get_if<BufferBox>(&from);
  if (target && source && target->buffer == source->buffer && target->offset == source->offset)
    return {};
  return [to = std::move(to), from = std::move(from), extent](runtime::Queue &device) {
    return device.copy(to, from, extent);
  };
}

Checked<Work> transferWork(const CommandQueue &queue, const Transfer &transfer, bool reads) {
  CLAST_TRY_ASSIGN(PointedBytes bytes, PointedBytes::find(*queue.context, queue.device,
                                                          transfer.host, transfer.extent));
  return reads ? bytes.copyFrom(transfer.device) : bytes.copyTo(transfer.device);
}

Status enqueueTransfer(CommandQueue &queue, cl_command_type type, Memory &memory,
                       const Transfer &transfer, bool blocking, const Events &events) {
  bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT ||
               type == CL_COMMAND_READ_IMAGE;
  CLAST_TRY(memory.checkHostAccess(reads, !reads));
  MemoryUses uses(queue.device);
  if (reads)
    uses.read(memory, transfer.device, transfer.extent);
  else
    uses.overwrite(memory, transfer.device, transfer.extent);
  CLAST_TRY_ASSIGN(Work work, transferWork(queue, transfer, reads));
  CommandRequest request = std::move(uses).request(type, std::move(work));
  request.blocking = blocking;
  return queue.enqueue(std::move(request), events);
}

Status enqueueCopy(CommandQueue &queue, cl_command_type type, const CopySide &from,
                   const CopySide &to, const Extent &extent, const Events &events) {
  CLAST_REQUIRE(!overlap(runtime::resolve(from.box), runtime::resolve(to.box), extent),
                CL_MEM_COPY_OVERLAP);
  MemoryUses uses(queue.device);
  uses.read(from.memory, from.box, extent);
  uses.overwrite(to.memory, to.box, extent);
  return queue.enqueue(std::move(uses).request(type, copyWork(to.box, from.box, extent)), events);
}

Status enqueueFill(CommandQueue &queue, cl_command_type type, const CopySide &to,
                   std::vector<uint8_t> pattern, const Extent &extent, const Events &events) {
  auto work = [to = to.box, pattern = std::move(pattern), extent](runtime::Queue &device) {
    return device.fill(to, pattern, extent);
  };
  MemoryUses uses(queue.device);
  uses.overwrite(to.memory, to.box, extent);
  return queue.enqueue(std::move(uses).request(type, work), events);
}

} // namespace clast::opencl
