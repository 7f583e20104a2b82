#include "apps/opencl/memory.h"

#include "apps/opencl/pointed_bytes.h"

#include <algorithm>
#include <bit>

namespace clast::opencl {
namespace {

constexpr cl_mem_flags hostAccessFlags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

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

const Storage *Memory::findStorage(const Device &device) const {
  std::lock_guard lock(storageMutex);
  auto found = storages.find(&device);
  return found == storages.end() ? nullptr : &found->second;
}

Checked<const Storage *> Memory::storageOn(Device &device) {
  if (const Storage *storage = findStorage(device))
    return storage;
  // This may wait for commands, whose callbacks may use the object.
  CLAST_TRY_ASSIGN(Storage storage, allocate(device));
  std::lock_guard lock(storageMutex);
  return &storages.try_emplace(&device, std::move(storage)).first->second;
}

void Memory::setStorage(const Device &device, Storage storage) {
  std::lock_guard lock(storageMutex);
  storages[&device] = std::move(storage);
}

Checked<Storage> Memory::allocate(Device &device) {
  if (!parent && (sharedRange || isExternal))
    return ApiError{CL_INVALID_OPERATION, "the object's memory belongs to another device"};
  Storage storage;
  if (!isBuffer()) {
    CLAST_TRY_ASSIGN(storage.image, allocateTexels(*this, device));
    return storage;
  }
  if (parent) {
    CLAST_REQUIRE(origin % device.adapter().bufferAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    CLAST_TRY_ASSIGN(const Storage *whole, parent->storageOn(device));
    storage.range = {whole->range.buffer, whole->range.offset + origin, size};
  } else {
    CLAST_TRY_ASSIGN(storage.range, allocateOrWait(*context, [&] {
                       return runtime::Buffer::create(device.runtime(), size);
                     }));
  }
  return storage;
}

Checked<runtime::DeviceBox> Memory::moveBox(runtime::DeviceBox box, Device &device) {
  CLAST_TRY_ASSIGN(const Storage *storage, storageOn(device));
  if (auto *bytes = std::get_if<runtime::BufferBox>(&box))
    bytes->buffer = storage->range.buffer;
  else
    std::get<runtime::ImageBox>(box).image = storage->image;
  return box;
}

Status Memory::initialize(Device &device, const Transfer &transfer) {
  if (residence)
    residence->noteWritten(device, 0, size);
  runtime::Queue &queue = device.runtime().queue();
  CLAST_TRY_ASSIGN(PointedBytes bytes,
                   PointedBytes::find(*context, device, transfer.host, transfer.extent));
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

runtime::BufferRange Memory::asArgument(const Storage &storage, uint64_t offset) const {
  // A pointer into shared memory reaches all of its allocation, however the kernel got it.
  runtime::BufferRange reach = sharedRange.value_or(storage.range);
  reach.pointerOffset = storage.range.offset - reach.offset + offset;
  reach.readOnly = !sharedRange && flags & CL_MEM_READ_ONLY;
  return reach;
}

Checked<std::byte *> Memory::mappedAddress() {
  if (hostPointer)
    return hostPointer;
  if (parent) {
    CLAST_TRY_ASSIGN(auto *parentAddress, parent->mappedAddress());
    return parentAddress + origin;
  }
  std::lock_guard lock(mutex);
  if (std::byte *direct = residence || isExternal
                              ? nullptr
                              : findStorage(context->firstDevice())->range.buffer->hostData())
    return direct;
  if (size > context->firstDevice().adapter().largestAllocation) {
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

Checked<std::shared_ptr<runtime::Buffer>> allocatePinned(const Context &context, size_t size) {
  runtime::Device &device = context.firstDevice().runtime();
  auto buffer = allocateOrWait(
      context, [&] { return runtime::Buffer::create(device, size, runtime::Placement::Host); });
  if (!buffer)
    return ApiError{CL_MAP_FAILURE, buffer.error().message};
  device.queue().registerPinned(*buffer);
  return *buffer;
}

Status placeMemory(Memory &memory, Device &device) {
  if (!memory.context->hasSeveralDevices())
    CLAST_TRY(memory.storageOn(device));
  else if (!memory.parent && !memory.sharedRange)
    memory.residence = std::make_unique<Residence>();
  return {};
}

Checked<runtime::BufferBox> boxInBuffer(const CommandQueue &queue, Memory &buffer, size_t offset,
                                        const runtime::Extent &extent,
                                        const runtime::Pitches &pitches) {
  CLAST_TRY(buffer.checkUse(queue, true));
  // Each term is bounded before the sum, so that nothing wraps around.
  size_t size = buffer.size;
  CLAST_REQUIRE(offset <= size && extent[0] <= size &&
                    (pitches.row == 0 || extent[1] - 1 <= size / pitches.row) &&
                    (pitches.slice == 0 || extent[2] - 1 <= size / pitches.slice) &&
                    offset + pitches.span(extent) <= size,
                CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(const Storage *storage, buffer.storageOn(queue.device));
  return runtime::BufferBox{storage->range.buffer, storage->range.offset + offset, pitches};
}

} // namespace clast::opencl
