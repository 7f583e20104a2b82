// The properties of memory objects, and cl_khr_external_memory, which most of them are for.

#include "apps/opencl/memory_properties.h"

#include "apps/opencl/sharing.h"

namespace clast::opencl {
namespace {

runtime::Outcome<Storage> importStorage(const Memory &memory, runtime::Device &device,
                                        const runtime::ExternalMemory &external, bool isLinear) {
  Storage storage;
  if (!isLinear) {
    CLAST_TRY_ASSIGN(storage.image, runtime::Image::create(device, memory.description, &external));
    return storage;
  }
  CLAST_TRY_ASSIGN(storage.range, runtime::Buffer::import(device, external, memory.size));
  if (!memory.isBuffer()) {
    CLAST_TRY_ASSIGN(storage.image,
                     runtime::Image::createInBuffer(device, memory.description, storage.range,
                                                    memory.pitches.row));
  }
  return storage;
}

template <cl_command_type type>
Status enqueueHandover(CommandQueue &queue, cl_uint count, const cl_mem *handles, Events events) {
  CLAST_REQUIRE((count == 0) == (handles == nullptr), CL_INVALID_VALUE);
  CommandRequest request{type};
  std::vector<runtime::DeviceBox> boxes;
  for (cl_mem handle : std::span(handles, count)) {
    Memory *memory = Memory::find(handle);
    CLAST_REQUIRE(memory && memory->isExternal, CL_INVALID_MEM_OBJECT);
    const Storage *storage = memory->findStorage(queue.device);
    CLAST_REQUIRE(storage && memory->context == queue.context, CL_INVALID_COMMAND_QUEUE);
    if (storage->image)
      boxes.emplace_back(runtime::ImageBox{storage->image});
    else
      boxes.emplace_back(runtime::BufferBox{storage->range.buffer});
    request.objects.push_back(memory->shared_from_this());
  }
  request.work = [boxes](runtime::Queue &device) -> runtime::Status {
    for (const runtime::DeviceBox &box : boxes)
      CLAST_TRY(device.handOver(box, type == CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR));
    return {};
  };
  return queue.enqueue(std::move(request), events);
}

} // namespace

Checked<MemoryProperties> readMemoryProperties(const Context &context,
                                               const cl_mem_properties *list, cl_mem_flags flags,
                                               bool isBuffer) {
  MemoryProperties wanted;
  std::optional<Devices> importers;
  auto read = [&](cl_mem_properties name, std::span<const cl_mem_properties> values) -> Status {
    if (name == CL_MEM_DEVICE_HANDLE_LIST_KHR) {
      CLAST_TRY_ASSIGN(importers, readDeviceList(context.devices, values));
    } else if (VkFlags type = findHandleType(memoryHandleTypes, name)) {
      CLAST_REQUIRE(!wanted.external, CL_INVALID_PROPERTY);
      CLAST_REQUIRE(int(values[0]) >= 0, CL_INVALID_VALUE);
      wanted.external = {VkExternalMemoryHandleTypeFlagBits(type), int(values[0])};
    } else {
      CLAST_REQUIRE(isBuffer && name == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT && values[0] <= CL_TRUE,
                    CL_INVALID_PROPERTY);
      CLAST_REQUIRE(context.firstDevice().adapter().hasPointers(), CL_INVALID_OPERATION);
      wanted.isAddressed = values[0];
    }
    return {};
  };
  CLAST_TRY_ASSIGN(wanted.list, readListProperties(list, CL_INVALID_PROPERTY,
                                                   {CL_MEM_DEVICE_HANDLE_LIST_KHR}, read));
  if (wanted.isAddressed && context.hasSeveralDevices())
    return ApiError{CL_INVALID_OPERATION, "device addresses need a context of one device"};
  CLAST_REQUIRE(wanted.external || !importers, CL_INVALID_PROPERTY);
  if (!wanted.external)
    return wanted;
  CLAST_REQUIRE(!(flags & hostPointerFlags), CL_INVALID_VALUE);
  const Devices &devices = importers ? *importers : context.devices;
  if (devices.size() != 1)
    return ApiError{CL_INVALID_DEVICE, "external memory belongs to one device; name it with "
                                       "CL_MEM_DEVICE_HANDLE_LIST_KHR"};
  wanted.importer = devices.front();
  CLAST_REQUIRE(wanted.importer->adapter().sharing.importedMemory & wanted.external->type,
                CL_INVALID_DEVICE);
  return wanted;
}

Status importMemory(Memory &memory, const MemoryProperties &properties, bool isLinear) {
  Device &device = *properties.importer;
  auto storage = importStorage(memory, device.runtime(), properties.external.value(), isLinear);
  if (!storage)
    return memory.context->report({CL_INVALID_VALUE, storage.error().message});
  memory.setStorage(device, std::move(*storage));
  memory.isExternal = true;
  return {};
}

void addExternalMemoryEntries(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clEnqueueAcquireExternalMemObjectsKHR,
                        enqueueHandover<CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR>);
  CLAST_EXTENSION_ENTRY(clEnqueueReleaseExternalMemObjectsKHR,
                        enqueueHandover<CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR>);
}

} // namespace clast::opencl
