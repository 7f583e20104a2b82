// Creating buffers, and the calls that all memory objects share.

#include "apps/opencl/memory_properties.h"
#include "apps/opencl/memory_uses.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using NewMemory = Checked<std::shared_ptr<Memory>>;

Status useSharedMemory(Memory &buffer, const SharedAllocation &allocation) {
  CLAST_REQUIRE(allocation.placement != runtime::Placement::Reserved, CL_INVALID_HOST_PTR);
  CLAST_REQUIRE(allocation.holds(buffer.hostPointer, buffer.size), CL_INVALID_BUFFER_SIZE);
  runtime::BufferBox box = allocation.boxAt(buffer.hostPointer);
  buffer.setStorage(*allocation.home, {{box.buffer, box.offset, buffer.size}});
  buffer.sharedRange = allocation.range;
  return {};
}

Status giveStorage(Memory &buffer, Device &device, std::byte *bytes,
                   const MemoryProperties &wanted) {
  if (wanted.external)
    return importMemory(buffer, wanted, true);
  Context &context = *buffer.context;
  if (auto allocation = context.allocations.find(buffer.hostPointer))
    return useSharedMemory(buffer, *allocation);
  buffer.isMirror = buffer.hostPointer && context.sharesHostMemory();
  if (wanted.isAddressed) {
    // A spare byte keeps the address of a buffer's end from being that of the next one's start.
    uint64_t size = std::min(buffer.size + 1, device.adapter().maxBufferSize);
    CLAST_TRY_ASSIGN(auto storage, allocateOrWait(context, [&] {
                       return runtime::Buffer::create(device.runtime(), size);
                     }));
    storage->expose(0, buffer.size);
    buffer.setStorage(device, {{storage, 0, buffer.size}});
  } else if (buffer.isMirror) {
    if (auto inPlace = runtime::Buffer::import(device.runtime(), bytes, buffer.size)) {
      buffer.isMirror = false;
      buffer.setStorage(device, {inPlace});
      return {};
    }
  }
  CLAST_TRY(placeMemory(buffer, device));
  if (!bytes || buffer.isMirror)
    return {};
  CLAST_TRY_ASSIGN(const Storage *storage, buffer.storageOn(device));
  return buffer.initialize(
      device, {runtime::BufferBox{storage->range.buffer}, {bytes}, {buffer.size, 1, 1}});
}

NewMemory createBufferWithProperties(Context &context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, size_t size, void *pointer) {
  CLAST_TRY(checkMemoryFlags(flags));
  auto isLargeEnough = [&](Device *device) { return size <= device->adapter().maxBufferSize; };
  auto device = std::ranges::find_if(context.devices, isLargeEnough);
  CLAST_REQUIRE(size != 0 && device != context.devices.end(), CL_INVALID_BUFFER_SIZE);
  CLAST_TRY(checkHostPointer(flags, pointer));
  auto buffer = std::make_shared<Memory>(context.shared_from_this(), CL_MEM_OBJECT_BUFFER,
                                         flags != 0 ? flags : CL_MEM_READ_WRITE);
  CLAST_TRY_ASSIGN(MemoryProperties wanted, readMemoryProperties(context, properties, flags, true));
  buffer->properties = wanted.list;
  buffer->size = size;
  auto *bytes = static_cast<std::byte *>(pointer);
  if (flags & CL_MEM_USE_HOST_PTR)
    buffer->hostPointer = bytes;
  CLAST_TRY(giveStorage(*buffer, **device, bytes, wanted));
  if (wanted.isAddressed) {
    buffer->deviceAddress = (*buffer->storageOn(context.firstDevice()))->range.pointer();
    context.addressedBuffers.add(buffer);
    MemoryUses::exposeAddress(*buffer);
  }
  return buffer;
}

NewMemory createBuffer(Context &context, cl_mem_flags flags, size_t size, void *pointer) {
  return createBufferWithProperties(context, nullptr, flags, size, pointer);
}

NewMemory createSubBuffer(Memory &parent, cl_mem_flags flags, cl_buffer_create_type kind,
                          const void *info) {
  CLAST_REQUIRE(parent.isBuffer() && !parent.parent, CL_INVALID_MEM_OBJECT);
  CLAST_TRY_ASSIGN(flags, inheritFlags(flags, parent));
  CLAST_REQUIRE(kind == CL_BUFFER_CREATE_TYPE_REGION && info, CL_INVALID_VALUE);
  const auto &region = *static_cast<const cl_buffer_region *>(info);
  CLAST_REQUIRE(region.size != 0, CL_INVALID_BUFFER_SIZE);
  CLAST_REQUIRE(region.origin <= parent.size && region.size <= parent.size - region.origin,
                CL_INVALID_VALUE);
  auto isAligned = [&](Device *one) { return region.origin % one->adapter().bufferAlignment == 0; };
  CLAST_REQUIRE(std::ranges::any_of(parent.context->devices, isAligned),
                CL_MISALIGNED_SUB_BUFFER_OFFSET);
  auto buffer = std::make_shared<Memory>(parent.context, CL_MEM_OBJECT_BUFFER, flags);
  buffer->parent = parent.shared_from_this();
  buffer->origin = region.origin;
  buffer->size = region.size;
  buffer->hostPointer = parent.hostPointer ? parent.hostPointer + region.origin : nullptr;
  buffer->isMirror = parent.isMirror;
  buffer->sharedRange = parent.sharedRange;
  buffer->deviceAddress = parent.deviceAddress != 0 ? parent.deviceAddress + region.origin : 0;
  return buffer;
}

Checked<Info> getMemoryInfo(Memory &memory, cl_mem_info name) {
  switch (name) {
  case CL_MEM_TYPE: return Info::of<cl_mem_object_type>(memory.type);
  case CL_MEM_FLAGS: return Info::of<cl_mem_flags>(memory.flags);
  case CL_MEM_SIZE: return Info::of<size_t>(memory.size);
  case CL_MEM_HOST_PTR: return Info::of<void *>(memory.hostPointer);
  case CL_MEM_MAP_COUNT: return Info::of<cl_uint>(memory.mappingCount());
  case CL_MEM_REFERENCE_COUNT: return Info::of<cl_uint>(memory.referenceCount());
  case CL_MEM_CONTEXT: return Info::of<cl_context>(memory.context.get());
  case CL_MEM_ASSOCIATED_MEMOBJECT: return Info::of<cl_mem>(memory.parent.get());
  case CL_MEM_OFFSET: return Info::of<size_t>(memory.origin);
  case CL_MEM_USES_SVM_POINTER: return Info::of<cl_bool>(memory.sharedRange.has_value());
  case CL_MEM_DEVICE_ADDRESS_EXT:
    CLAST_REQUIRE(memory.deviceAddress != 0, CL_INVALID_OPERATION);
    return Info::of<cl_ulong>(memory.deviceAddress);
  case CL_MEM_PROPERTIES: return Info::array(memory.properties);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Status setDestructorCallback(Memory &memory, void (*callback)(cl_mem, void *), void *data) {
  CLAST_REQUIRE(callback, CL_INVALID_VALUE);
  memory.destructorCallbacks.add([=, handle = memory.handle()] { callback(handle, data); });
  return {};
}

Status releaseMemory(Memory &memory) {
  // The application may wait for the callback, which waits for the commands that use the object.
  if (!memory.destructorCallbacks.empty() && !isProcessExiting())
    (void)memory.context->scheduler().flush();
  return memory.release();
}

Status enqueueMigrate(CommandQueue &queue, cl_uint count, const cl_mem *objects,
                      cl_mem_migration_flags flags, Events events) {
  CLAST_REQUIRE(count != 0 && objects, CL_INVALID_VALUE);
  MemoryUses uses(queue.device);
  for (cl_mem handle : std::span(objects, count)) {
    Memory *memory = Memory::find(handle);
    CLAST_REQUIRE(memory, CL_INVALID_MEM_OBJECT);
    CLAST_REQUIRE(memory->context == queue.context, CL_INVALID_CONTEXT);
    if (flags == 0)
      CLAST_TRY(uses.fetch(*memory));
  }
  CLAST_REQUIRE(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
                CL_INVALID_VALUE);
  return queue.enqueue(std::move(uses).request(CL_COMMAND_MIGRATE_MEM_OBJECTS, {}), events);
}

} // namespace

void addMemoryEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateBuffer, createBuffer);
  CLAST_ENTRY(clCreateBufferWithProperties, createBufferWithProperties);
  CLAST_ENTRY(clCreateSubBuffer, createSubBuffer);
  CLAST_ENTRY(clRetainMemObject, retainObject<Memory>);
  CLAST_ENTRY(clReleaseMemObject, releaseMemory);
  CLAST_ENTRY(clGetMemObjectInfo, getMemoryInfo);
  CLAST_ENTRY(clSetMemObjectDestructorCallback, setDestructorCallback);
  CLAST_ENTRY(clEnqueueMigrateMemObjects, enqueueMigrate);
}

} // namespace clast::opencl
