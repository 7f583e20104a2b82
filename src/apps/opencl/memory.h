#pragma once

#include "apps/opencl/command_queue.h"
#include "apps/opencl/residence.h"
#include "runtime/box.h"

namespace clast::opencl {

/// A box of a memory object, and where the host sees it.
struct Transfer {
  runtime::DeviceBox device;
  runtime::HostBox host;
  runtime::Extent extent;
};

Work readWork(Transfer transfer);
Work writeWork(Transfer transfer);
/// The start of a mapping. It keeps its order with other queues' work even if it reads nothing.
Work mapWork(Transfer transfer, bool isRead, bool hostWrites);

struct Mapping {
  Transfer transfer;
  bool isWritten = false;
  /// The host's side, if it was made for this mapping alone.
  std::shared_ptr<runtime::Buffer> storage;
};

/// What one device has of a memory object.
struct Storage {
  /// For a buffer.
  runtime::BufferRange range;
  std::shared_ptr<runtime::Image> image;
};

/// A buffer, a sub-buffer or an image. Its public members are set before the application sees it.
class Memory : public Object<Memory, _cl_mem, CL_INVALID_MEM_OBJECT> {
public:
  Memory(std::shared_ptr<Context> context, cl_mem_object_type type, cl_mem_flags flags)
      : context(std::move(context)), type(type), flags(flags) {}

  bool isBuffer() const { return type == CL_MEM_OBJECT_BUFFER; }
  /// The object that owns the bytes: this one, unless it has a parent.
  Memory &root() { return parent ? parent->root() : *this; }
  /// Allocates it, the first time that a device needs it.
  Checked<const Storage *> storageOn(Device &device);
  /// Null until then.
  const Storage *findStorage(const Device &device) const;
  /// For an object that does not get its storage from the allocator.
  void setStorage(const Device &device, Storage storage);
  /// The same bytes as a box of another device's storage.
  Checked<runtime::DeviceBox> moveBox(runtime::DeviceBox box, Device &device);

  /// Checks that a command of `queue` may use this as a buffer, or as an image.
  Status checkUse(const CommandQueue &queue, bool asBuffer) const;
  Status checkHostAccess(bool reads, bool writes) const;
  /// Copies in the contents that it is created with.
  Status initialize(Device &device, const Transfer &transfer);

  /// A buffer as a kernel gets it, with a pointer that many bytes into it.
  runtime::BufferRange asArgument(const Storage &storage, uint64_t offset) const;

  /// Where the host sees a buffer's first byte while it is mapped.
  Checked<std::byte *> mappedAddress();
  void addMapping(Mapping mapping);
  /// The latest mapping at that address, which ends.
  std::optional<Mapping> takeMapping(const void *address);
  cl_uint mappingCount() const;

  const std::shared_ptr<Context> context;
  const cl_mem_object_type type;
  const cl_mem_flags flags;
  /// What a sub-buffer or an image was made from.
  std::shared_ptr<Memory> parent;
  std::vector<cl_mem_properties> properties;
  /// Of a sub-buffer in its parent.
  size_t origin = 0;
  size_t size = 0;
  /// With CL_MEM_USE_HOST_PTR.
  std::byte *hostPointer = nullptr;
  /// The host's memory holds the contents, and the device has a copy: see memory_uses.h.
  bool isMirror = false;
  /// The whole SVM or USM allocation that the host's memory lies in, and so the buffer too.
  std::optional<runtime::BufferRange> sharedRange;
  /// Another program has exported its storage, which only one device has.
  bool isExternal = false;
  /// Not 0 if the application may ask for it.
  cl_ulong deviceAddress = 0;
  /// Of a root whose contents move between devices.
  std::unique_ptr<Residence> residence;

  /// For an image: its texels, and their layout in the host's or the parent's memory.
  runtime::ImageDescription description;
  runtime::Pitches pitches;

  DestructorCallbacks destructorCallbacks;

private:
  Checked<Storage> allocate(Device &device);

  /// The scheduler takes it, so nothing waits under it.
  mutable std::mutex storageMutex;
  std::map<const Device *, Storage> storages;
  mutable std::mutex mutex;
  std::vector<Mapping> mappings;
  /// Pinned memory that stays for the next mapping of a buffer that the host cannot reach.
  std::shared_ptr<runtime::Buffer> shadow;
  /// Instead of that for a buffer too large to pin, of which the host may map only a little.
  os::Pages largeShadow;
};

constexpr cl_mem_flags kernelAccessFlags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags hostPointerFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

Status checkMemoryFlags(cl_mem_flags flags);
Status checkHostPointer(cl_mem_flags flags, const void *pointer);
/// The flags of an object that is made from `parent`.
Checked<cl_mem_flags> inheritFlags(cl_mem_flags flags, const Memory &parent);

/// Released objects keep their memory until their commands end, so a failure waits for those and
/// tries again.
template <class Allocate> auto allocateOrWait(const Context &context, const Allocate &allocate) {
  auto first = allocate();
  bool isFull = !first && first.error().fault == runtime::Fault::OutOfDeviceMemory;
  return isFull && context.scheduler().drain() ? allocate() : first;
}

/// Memory that the device can copy to and from at full speed.
Checked<std::shared_ptr<runtime::Buffer>> allocatePinned(const Context &context, size_t size);

/// Gives a new object its storage, or leaves that to the device that first needs it.
Status placeMemory(Memory &memory, Device &device);
Checked<std::shared_ptr<runtime::Image>> allocateTexels(Memory &image, Device &device);

/// The box of a buffer's bytes that starts at `offset`, if the buffer holds all of it and a command
/// of `queue` may use it.
Checked<runtime::BufferBox> boxInBuffer(const CommandQueue &queue, Memory &buffer, size_t offset,
                                        const runtime::Extent &extent,
                                        const runtime::Pitches &pitches = {});

} // namespace clast::opencl
