// Mapping reads a box into host memory, and unmapping writes it back. Where that host memory is
// the buffer itself, or what a mirror copies, nothing is copied.

#include "apps/opencl/memory_uses.h"
#include "apps/opencl/transfers.h"

namespace clast::opencl {
namespace {

constexpr cl_map_flags writeFlags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

Status checkMapFlags(const Memory &memory, cl_map_flags flags) {
  CLAST_REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~(CL_MAP_READ | CL_MAP_WRITE)),
                CL_INVALID_VALUE);
  return memory.checkHostAccess(flags & CL_MAP_READ, flags & writeFlags);
}

Checked<void *> enqueueMap(CommandQueue &queue, Memory &memory, Mapping mapping, cl_map_flags flags,
                           bool blocking, const Events &events) {
  void *address = mapping.transfer.host.data;
  mapping.isWritten = flags != CL_MAP_READ && !memory.isMirror;
  bool isRead = flags != CL_MAP_WRITE_INVALIDATE_REGION && !memory.isMirror;
  // A mirror's memory is brought up to date by a read that follows each write.
  bool followsReads = flags != CL_MAP_READ || memory.isMirror;
  MemoryUses uses(queue.device);
  if (isRead)
    uses.read(memory, mapping.transfer.device, mapping.transfer.extent);
  CommandRequest request =
      std::move(uses).request(memory.isBuffer() ? CL_COMMAND_MAP_BUFFER : CL_COMMAND_MAP_IMAGE,
                              mapWork(mapping.transfer, isRead, followsReads));
  request.objects = {memory.shared_from_this(), mapping.storage};
  request.blocking = blocking;
  CLAST_TRY(queue.enqueue(std::move(request), events));
  if (memory.sharedRange)
    queue.context->allocations.addMapping(
        {mapping.transfer.host.data, mapping.transfer.extent[0], mapping.isWritten});
  memory.addMapping(std::move(mapping));
  return address;
}

Checked<void *> mapBuffer(CommandQueue &queue, Memory &buffer, cl_bool blocking, cl_map_flags flags,
                          size_t offset, size_t size, Events events) {
  CLAST_TRY_ASSIGN(runtime::BufferBox box, boxInBuffer(queue, buffer, offset, {size, 1, 1}));
  CLAST_REQUIRE(size != 0, CL_INVALID_VALUE);
  CLAST_TRY(checkMapFlags(buffer, flags));
  CLAST_TRY_ASSIGN(auto *start, buffer.mappedAddress());
  std::byte *address = start + offset;
  return enqueueMap(queue, buffer, {{box, {address}, {size, 1, 1}}}, flags, blocking, events);
}

Checked<void *> mapImage(CommandQueue &queue, Memory &image, cl_bool blocking, cl_map_flags flags,
                         const size_t *origin, const size_t *region, size_t *rowPitch,
                         size_t *slicePitch, Events events) {
  CLAST_TRY_ASSIGN(auto area, regionInImage(queue, image, origin, region));
  auto &[box, extent] = area;
  bool hasSlices = image.type == CL_MEM_OBJECT_IMAGE3D ||
                   image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                   image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  CLAST_REQUIRE(rowPitch && (slicePitch || !hasSlices), CL_INVALID_VALUE);
  CLAST_TRY(checkMapFlags(image, flags));

  Mapping mapping{{box, {}, extent}};
  runtime::HostBox &host = mapping.transfer.host;
  if (image.hostPointer || image.root().isBuffer()) {
    CLAST_TRY_ASSIGN(auto *start, image.mappedAddress());
    host = {start + image.pitches.offsetOf(box.origin), image.pitches};
  } else {
    host.pitches = runtime::Pitches::packed(extent);
    CLAST_TRY_ASSIGN(mapping.storage, allocatePinned(*image.context, host.pitches.span(extent)));
    host.data = mapping.storage->hostData();
  }
  *rowPitch = host.pitches.row;
  if (slicePitch)
    *slicePitch = hasSlices ? host.pitches.slice : 0;
  return enqueueMap(queue, image, std::move(mapping), flags, blocking, events);
}

Status enqueueUnmap(CommandQueue &queue, Memory &memory, const Mapping &mapping,
                    const Events &events) {
  MemoryUses uses(queue.device);
  Work work;
  if (mapping.isWritten) {
    // Another device may have mapped it.
    Transfer transfer = mapping.transfer;
    CLAST_TRY_ASSIGN(transfer.device, memory.moveBox(transfer.device, queue.device));
    uses.overwrite(memory, transfer.device, transfer.extent);
    work = writeWork(std::move(transfer));
  }
  CommandRequest request = std::move(uses).request(CL_COMMAND_UNMAP_MEM_OBJECT, std::move(work));
  request.objects = {memory.shared_from_this(), mapping.storage};
  return queue.enqueue(std::move(request), events);
}

Status unmap(CommandQueue &queue, Memory &memory, void *address, Events events) {
  CLAST_TRY(memory.checkUse(queue, memory.isBuffer()));
  std::optional<Mapping> mapping = memory.takeMapping(address);
  CLAST_REQUIRE(mapping, CL_INVALID_VALUE);
  Status status = enqueueUnmap(queue, memory, *mapping, events);
  if (!status)
    memory.addMapping(std::move(*mapping));
  else if (memory.sharedRange)
    queue.context->allocations.takeMapping(address);
  return status;
}

} // namespace

void addMapCommands(cl_icd_dispatch &table) {
  CLAST_ENTRY(clEnqueueMapBuffer, mapBuffer);
  CLAST_ENTRY(clEnqueueMapImage, mapImage);
  CLAST_ENTRY(clEnqueueUnmapMemObject, unmap);
}

} // namespace clast::opencl
