#include "apps/opencl/memory.h"

#include "apps/opencl/mirrors.h"
#include "apps/opencl/pointed_bytes.h"

#include <algorithm>
#include <bit>

namespace clast::opencl {
namespace {

using NewMemory = Checked<std::shared_ptr<Memory>>;

constexpr cl_mem_flags hostAccessFlags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags hostPointerFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

Status readBufferProperties(Memory &buffer, const cl_mem_properties *list) {
  auto read = [&](cl_mem_properties name, cl_mem_properties value) -> Status {
    CLAST_REQUIRE(name == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT && value <= CL_TRUE,
                  CL_INVALID_PROPERTY);
    CLAST_REQUIRE(buffer.context->device.adapter().hasPointers(), CL_INVALID_OPERATION);
    buffer.isAddressed = value;
    return {};
  };
  CLAST_TRY_ASSIGN(buffer.properties, readProperties(list, CL_INVALID_PROPERTY, read));
  return {};
}

Status useSharedMemory(Memory &buffer, const SharedAllocation &allocation) {
  CLAST_REQUIRE(allocation.placement != runtime::Placement::Reserved, CL_INVALID_HOST_PTR);
  CLAST_REQUIRE(allocation.holds(buffer.hostPointer, buffer.size), CL_INVALID_BUFFER_SIZE);
  runtime::BufferBox box = allocation.boxAt(buffer.hostPointer);
  buffer.range = {box.buffer, box.offset, buffer.size};
  buffer.sharedRange = allocation.range;
  return {};
}

Status giveStorage(Memory &buffer, std::byte *bytes) {
  Context &context = *buffer.context;
  if (auto allocation = context.allocations.find(buffer.hostPointer))
    return useSharedMemory(buffer, *allocation);
  bool isShared = buffer.hostPointer && context.device.sharesHostMemory();
  // A spare byte keeps the address of a buffer's end from being that of the next one's start.
  uint64_t size =
      std::min(buffer.size + buffer.isAddressed, context.device.adapter().maxBufferSize);
  std::shared_ptr<runtime::Buffer> storage =
      isShared && !buffer.isAddressed ? runtime::Buffer::import(buffer.device(), bytes, buffer.size)
                                      : nullptr;
  buffer.isMirror = isShared && !storage;
  if (!storage) {
    CLAST_TRY_ASSIGN(storage, allocateOrWait(context, [&] {
                       return runtime::Buffer::create(buffer.device(), size);
                     }));
  }
  buffer.range = {storage, 0, buffer.size};
  if (!bytes || isShared)
    return {};
  return buffer.initialize({runtime::BufferBox{storage}, {bytes}, {buffer.size, 1, 1}});
}

NewMemory createBufferWithProperties(Context &context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, size_t size, void *pointer) {
  CLAST_TRY(checkMemoryFlags(flags));
  CLAST_REQUIRE(size != 0 && size <= context.device.adapter().maxBufferSize,
                CL_INVALID_BUFFER_SIZE);
  CLAST_TRY(checkHostPointer(flags, pointer));
  auto buffer = std::make_shared<Memory>(context.shared_from_this(), CL_MEM_OBJECT_BUFFER,
                                         flags != 0 ? flags : CL_MEM_READ_WRITE);
  CLAST_TRY(readBufferProperties(*buffer, properties));
  buffer->size = size;
  auto *bytes = static_cast<std::byte *>(pointer);
  if (flags & CL_MEM_USE_HOST_PTR)
    buffer->hostPointer = bytes;
  CLAST_TRY(giveStorage(*buffer, bytes));
  buffer->range.readOnly = flags & CL_MEM_READ_ONLY;
  if (buffer->isAddressed) {
    context.addressedBuffers.add(buffer);
    Mirrors::exposeAddress(*buffer);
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
  auto [origin, size] = *static_cast<const cl_buffer_region *>(info);
  CLAST_REQUIRE(size != 0, CL_INVALID_BUFFER_SIZE);
  CLAST_TRY(boxInBuffer(parent, origin, {size, 1, 1}));
  CLAST_REQUIRE(origin % parent.context->device.adapter().bufferAlignment == 0,
                CL_MISALIGNED_SUB_BUFFER_OFFSET);
  auto buffer = std::make_shared<Memory>(parent.context, CL_MEM_OBJECT_BUFFER, flags);
  buffer->parent = parent.shared_from_this();
  buffer->size = size;
  buffer->hostPointer = parent.hostPointer ? parent.hostPointer + origin : nullptr;
  buffer->isMirror = parent.isMirror;
  buffer->sharedRange = parent.sharedRange;
  buffer->isAddressed = parent.isAddressed;
  buffer->range = {parent.range.buffer, parent.range.offset + origin, size};
  buffer->range.readOnly = flags & CL_MEM_READ_ONLY;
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
  case CL_MEM_OFFSET:
    return Info::of<size_t>(
        memory.isBuffer() && memory.parent ? memory.range.offset - memory.parent->range.offset : 0);
  case CL_MEM_USES_SVM_POINTER: return Info::of<cl_bool>(memory.sharedRange.has_value());
  case CL_MEM_DEVICE_ADDRESS_EXT:
    CLAST_REQUIRE(memory.isAddressed, CL_INVALID_OPERATION);
    return Info::of<cl_ulong>(memory.range.pointer());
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
    (void)memory.context->device.scheduler().flush();
  return memory.release();
}

Status enqueueMigrate(CommandQueue &queue, cl_uint count, const cl_mem *objects,
                      cl_mem_migration_flags flags, Events events) {
  CLAST_REQUIRE(count != 0 && objects, CL_INVALID_VALUE);
  for (cl_mem handle : std::span(objects, count)) {
    Memory *memory = Memory::find(handle);
    CLAST_REQUIRE(memory, CL_INVALID_MEM_OBJECT);
    CLAST_REQUIRE(memory->context == queue.context, CL_INVALID_CONTEXT);
  }
  CLAST_REQUIRE(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
                CL_INVALID_VALUE);
  return queue.enqueue({CL_COMMAND_MIGRATE_MEM_OBJECTS}, events);
}

} // namespace

Work readWork(Transfer transfer) {
  return [what = std::move(transfer)](runtime::Queue &queue) {
    return queue.read(what.device, what.host, what.extent);
  };
}

Work mapWork(Transfer transfer, bool isRead, bool hostWrites) {
  return [what = std::move(transfer), isRead, hostWrites](runtime::Queue &queue) {
    runtime::Status followed = queue.followUses(what.device, what.extent, hostWrites);
    return followed && isRead ? queue.read(what.device, what.host, what.extent) : followed;
  };
}

Work writeWork(Transfer transfer) {
  return [what = std::move(transfer)](runtime::Queue &queue) {
    return queue.write(what.device, what.host, what.extent);
  };
}

Status Memory::checkUse(const CommandQueue &queue, bool asBuffer) const {
  CLAST_REQUIRE(isBuffer() == asBuffer, CL_INVALID_MEM_OBJECT);
  CLAST_REQUIRE(context == queue.context, CL_INVALID_CONTEXT);
  return {};
}

Status Memory::checkHostAccess(bool reads, bool writes) const {
  cl_mem_flags forbidding = (reads ? CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS : 0) |
                            (writes ? CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS : 0);
  CLAST_REQUIRE(!(flags & forbidding), CL_INVALID_OPERATION);
  return {};
}

Status Memory::initialize(const Transfer &transfer) const {
  runtime::Queue &queue = device().queue();
  CLAST_TRY_ASSIGN(PointedBytes bytes,
                   PointedBytes::find(*context, transfer.host, transfer.extent));
  if (bytes.onDevice()) {
    CLAST_TRY(bytes.copyTo(transfer.device)(queue));
    CLAST_TRY(queue.finish());
    return {};
  }
  CLAST_TRY(queue.write(transfer.device, transfer.host, transfer.extent));
  if (queue.isPinned(transfer.host, transfer.extent))
    CLAST_TRY(queue.finish());
  return {};
}

runtime::BufferRange Memory::asArgument(uint64_t offset) const {
  // A pointer into shared memory reaches all of its allocation, however the kernel got it.
  runtime::BufferRange reach = sharedRange.value_or(range);
  reach.pointerOffset = range.offset - reach.offset + offset;
  return reach;
}

Checked<std::byte *> Memory::mappedAddress() {
  if (hostPointer)
    return hostPointer;
  if (parent) {
    CLAST_TRY_ASSIGN(auto *parentAddress, parent->mappedAddress());
    return parentAddress + range.offset;
  }
  if (range.buffer->hostData())
    return range.buffer->hostData();
  std::lock_guard lock(mutex);
  if (size > device().adapter().largestAllocation) {
    if (!largeShadow.data())
      largeShadow = os::Pages::anywhere(size);
    CLAST_REQUIRE(largeShadow.data(), CL_MAP_FAILURE);
    return largeShadow.data();
  }
  if (!shadow) {
    CLAST_TRY_ASSIGN(shadow, allocatePinned(*context, size));
  }
  return shadow->hostData();
}

void Memory::addMapping(Mapping mapping) {
  std::lock_guard lock(mutex);
  mappings.insert(mappings.begin(), std::move(mapping));
}

std::optional<Mapping> Memory::takeMapping(const void *address) {
  std::lock_guard lock(mutex);
  auto found = std::ranges::find_if(
      mappings, [&](const Mapping &mapping) { return mapping.transfer.host.data == address; });
  if (found == mappings.end())
    return std::nullopt;
  Mapping mapping = std::move(*found);
  mappings.erase(found);
  return mapping;
}

cl_uint Memory::mappingCount() const {
  std::lock_guard lock(mutex);
  return mappings.size();
}

Status checkMemoryFlags(cl_mem_flags flags) {
  constexpr cl_mem_flags known =
      kernelAccessFlags | hostAccessFlags | hostPointerFlags | CL_MEM_KERNEL_READ_AND_WRITE;
  bool usesPointerAlone =
      !(flags & CL_MEM_USE_HOST_PTR) || (flags & hostPointerFlags) == CL_MEM_USE_HOST_PTR;
  CLAST_REQUIRE(!(flags & ~known) && std::popcount(flags & kernelAccessFlags) <= 1 &&
                    std::popcount(flags & hostAccessFlags) <= 1 && usesPointerAlone,
                CL_INVALID_VALUE);
  return {};
}

Status checkHostPointer(cl_mem_flags flags, const void *pointer) {
  bool needed = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  CLAST_REQUIRE(needed == (pointer != nullptr), CL_INVALID_HOST_PTR);
  return {};
}

Checked<cl_mem_flags> inheritFlags(cl_mem_flags flags, const Memory &parent) {
  CLAST_TRY(checkMemoryFlags(flags));
  CLAST_REQUIRE(!(flags & hostPointerFlags), CL_INVALID_VALUE);
  for (cl_mem_flags group : {kernelAccessFlags, hostAccessFlags, hostPointerFlags}) {
    cl_mem_flags own = flags & group;
    cl_mem_flags inherited = parent.flags & group;
    bool isNoWider = own == 0 || inherited == 0 || own == inherited ||
                     inherited == CL_MEM_READ_WRITE || own == CL_MEM_HOST_NO_ACCESS;
    CLAST_REQUIRE(isNoWider, CL_INVALID_VALUE);
    flags |= own == 0 ? inherited : 0;
  }
  return flags;
}

Checked<std::vector<cl_mem_properties>> readMemoryProperties(const cl_mem_properties *list) {
  CLAST_REQUIRE(!list || *list == 0, CL_INVALID_PROPERTY);
  return std::vector<cl_mem_properties>(list ? 1 : 0);
}

Checked<std::shared_ptr<runtime::Buffer>> allocatePinned(const Context &context, size_t size) {
  runtime::Device &device = context.device.runtime();
  auto buffer = allocateOrWait(
      context, [&] { return runtime::Buffer::create(device, size, runtime::Placement::Host); });
  if (!buffer)
    return ApiError{CL_MAP_FAILURE, buffer.error().message};
  device.queue().registerPinned(*buffer);
  return *buffer;
}

Checked<runtime::BufferBox> boxInBuffer(const Memory &buffer, size_t offset,
                                        const runtime::Extent &extent,
                                        const runtime::Pitches &pitches) {
  // Each term is bounded before the sum, so that nothing wraps around.
  size_t size = buffer.size;
  CLAST_REQUIRE(offset <= size && extent[0] <= size &&
                    (pitches.row == 0 || extent[1] - 1 <= size / pitches.row) &&
                    (pitches.slice == 0 || extent[2] - 1 <= size / pitches.slice) &&
                    offset + pitches.span(extent) <= size,
                CL_INVALID_VALUE);
  return runtime::BufferBox{buffer.range.buffer, buffer.range.offset + offset, pitches};
}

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
