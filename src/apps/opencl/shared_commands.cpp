// The commands on SVM and USM, which differ in little but their names.

#include "apps/opencl/between_devices.h"
#include "apps/opencl/command_buffer.h"
#include "apps/opencl/event.h"
#include "apps/opencl/pointed_bytes.h"
#include "apps/opencl/transfers.h"

#include <algorithm>
#include <bit>

namespace clast::opencl {
namespace {

Status checkSupport(const CommandQueue &queue, cl_command_type type) {
  Device &device = queue.device;
  bool isUsm = type == CL_COMMAND_MEMFILL_INTEL || type == CL_COMMAND_MEMCPY_INTEL;
  CLAST_REQUIRE(isUsm ? device.adapter().hasPointers() : svmCapabilities(device) != 0,
                CL_INVALID_OPERATION);
  return {};
}

Checked<std::shared_ptr<SharedAllocation>> allocationOf(const CommandQueue &queue,
                                                        const void *pointer, size_t size) {
  std::shared_ptr<SharedAllocation> allocation = queue.context->allocations.find(pointer);
  if (!allocation || !allocation->holds(pointer, size))
    return ApiError{CL_INVALID_VALUE, "the bytes do not lie within an allocation of the context"};
  return allocation;
}

/// Through the device, whose queue knows when the host's bytes are ready.
Work hostCopyWork(runtime::Device &device, std::byte *to, const std::byte *from, uint64_t size) {
  return [&device, to, from, size](runtime::Queue &queue) -> runtime::Status {
    uint64_t piece = std::min<uint64_t>(size, 16 << 20);
    CLAST_TRY_ASSIGN(auto buffer, runtime::Buffer::create(device, piece, runtime::Placement::Host));
    for (uint64_t done = 0; done < size; done += piece) {
      runtime::BufferRange between(buffer, 0, std::min(piece, size - done));
      CLAST_TRY(queue.write(between, from + done));
      CLAST_TRY(queue.read(between, to + done));
    }
    return {};
  };
}

/// The device that has to reach a pointer's bytes; null if any can, as they are the host's.
Device *holderOf(const Context &context, const void *pointer) {
  std::shared_ptr<SharedAllocation> allocation = context.allocations.find(pointer);
  return allocation && allocation->placement != runtime::Placement::Shared ? allocation->home
                                                                           : nullptr;
}

Work peerCopyWork(Device &writer, const PointedBytes &target, Device &reader,
                  const PointedBytes &source, uint64_t size) {
  Work copy = [&writer, &reader, to = *target.onDevice(), from = *source.onDevice(),
               size](runtime::Queue &) -> runtime::Status {
    CLAST_TRY(copyBetween(reader, from, sideQueue(writer), to, {size, 1, 1}));
    return sideQueue(writer).finish();
  };
  return target.around(delegate(writer, reader, source.around(std::move(copy), false)), true);
}

template <cl_command_type type>
Status copy(CommandQueue &queue, cl_bool blocking, void *to, const void *from, size_t size,
            Events events) {
  CLAST_TRY(checkSupport(queue, type));
  CLAST_REQUIRE(to && from, CL_INVALID_VALUE);
  const Context &context = *queue.context;
  Device *toHolder = holderOf(context, to);
  Device *fromHolder = holderOf(context, from);
  Device &writer = toHolder ? *toHolder : fromHolder ? *fromHolder : queue.device;
  Device &reader = fromHolder ? *fromHolder : writer;
  CLAST_TRY_ASSIGN(auto target, PointedBytes::find(context, writer, {hostBytes(to)}, {size, 1, 1}));
  CLAST_TRY_ASSIGN(auto source,
                   PointedBytes::find(context, reader, {hostBytes(from)}, {size, 1, 1}));
  uintptr_t distance = reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
  CLAST_REQUIRE(std::min(distance, -distance) >= size, CL_MEM_COPY_OVERLAP);
  Work work;
  if (&reader != &writer)
    work = size == 0 ? Work() : peerCopyWork(writer, target, reader, source, size);
  else if (target.onDevice())
    work = target.around(source.copyTo(*target.onDevice()), true);
  else if (source.onDevice())
    work = source.around(target.copyFrom(*source.onDevice()), false);
  else
    work = hostCopyWork(writer.runtime(), hostBytes(to), hostBytes(from), size);
  work = delegate(queue.device, writer, std::move(work));
  return queue.enqueue({type, std::move(work), {}, blocking != CL_FALSE}, events);
}

template <cl_command_type type>
Status fill(CommandQueue &queue, void *to, const void *pattern, size_t patternSize, size_t size,
            Events events) {
  CLAST_TRY(checkSupport(queue, type));
  CLAST_REQUIRE(pattern && std::has_single_bit(patternSize) && patternSize <= sizeof(cl_long16) &&
                    reinterpret_cast<uintptr_t>(to) % patternSize == 0 && size % patternSize == 0,
                CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(auto allocation, allocationOf(queue, to, size));
  Device &home = *allocation->home;
  CLAST_TRY_ASSIGN(auto target,
                   PointedBytes::find(*queue.context, home, {hostBytes(to)}, {size, 1, 1}));
  const auto *first = static_cast<const uint8_t *>(pattern);
  auto work = [size, box = *target.onDevice(), bytes = std::vector(first, first + patternSize)](
                  runtime::Queue &device) { return device.fill(box, bytes, {size, 1, 1}); };
  return queue.enqueue({type, delegate(queue.device, home, target.around(std::move(work), true))},
                       events);
}

// What these two do depends on what is mapped when the buffer is enqueued.
Status recordCopy(CommandBuffer &buffer, cl_command_queue given, const cl_properties *list,
                  void *to, const void *from, size_t size, SyncPoints points) {
  auto enqueue = [=](CommandQueue &queue, Events events) {
    return copy<CL_COMMAND_SVM_MEMCPY>(queue, CL_FALSE, to, from, size, events);
  };
  return buffer.record(given, list, points, enqueue, true);
}

Status recordFill(CommandBuffer &buffer, cl_command_queue given, const cl_properties *list,
                  void *to, const void *pattern, size_t patternSize, size_t size,
                  SyncPoints points) {
  CLAST_REQUIRE(pattern && patternSize <= sizeof(cl_long16), CL_INVALID_VALUE);
  auto enqueue = [=, bytes = std::string(static_cast<const char *>(pattern), patternSize)](
                     CommandQueue &queue, Events events) {
    return fill<CL_COMMAND_SVM_MEMFILL>(queue, to, bytes.data(), bytes.size(), size, events);
  };
  return buffer.record(given, list, points, enqueue, true);
}

Status setBytes(CommandQueue &queue, void *to, cl_int value, size_t size, Events events) {
  auto byte = static_cast<uint8_t>(value);
  return fill<CL_COMMAND_MEMFILL_INTEL>(queue, to, &byte, sizeof byte, size, events);
}

Transfer transferFor(const SharedAllocation &allocation, const SharedMapping &mapping) {
  return {allocation.boxAt(mapping.start), {mapping.start}, {mapping.size, 1, 1}};
}

Status map(CommandQueue &queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
           Events events) {
  CLAST_TRY(checkSupport(queue, CL_COMMAND_SVM_MAP));
  CLAST_TRY_ASSIGN(auto allocation, allocationOf(queue, pointer, size));
  bool isRead = flags != CL_MAP_WRITE_INVALIDATE_REGION;
  CLAST_REQUIRE(size != 0 && allocation->placement != runtime::Placement::Reserved &&
                    !(isRead && flags & ~(CL_MAP_READ | CL_MAP_WRITE)),
                CL_INVALID_VALUE);
  SharedMapping mapping{hostBytes(pointer), size, flags != CL_MAP_READ};
  Work work = mapWork(transferFor(*allocation, mapping), isRead, mapping.isWritten);
  CLAST_TRY(queue.enqueue({CL_COMMAND_SVM_MAP,
                           delegate(queue.device, *allocation->home, std::move(work)),
                           {allocation},
                           blocking != CL_FALSE},
                          events));
  queue.context->allocations.addMapping(mapping);
  return {};
}

Status unmap(CommandQueue &queue, void *pointer, Events events) {
  CLAST_TRY(checkSupport(queue, CL_COMMAND_SVM_UNMAP));
  CLAST_TRY_ASSIGN(auto allocation, allocationOf(queue, pointer, 0));
  SharedAllocations &allocations = queue.context->allocations;
  std::optional<SharedMapping> mapping = allocations.takeMapping(pointer);
  CLAST_REQUIRE(mapping || allocation->placement == runtime::Placement::Shared, CL_INVALID_VALUE);
  Work work =
      mapping && mapping->isWritten ? writeWork(transferFor(*allocation, *mapping)) : Work();
  work = delegate(queue.device, *allocation->home, std::move(work));
  Status status = queue.enqueue({CL_COMMAND_SVM_UNMAP, std::move(work), {allocation}}, events);
  if (!status && mapping)
    allocations.addMapping(*mapping);
  return status;
}

using FreeFunction = void (*)(cl_command_queue, cl_uint, void **, void *);

Status enqueueFree(CommandQueue &queue, cl_uint count, void **list, FreeFunction function,
                   void *data, Events events) {
  CLAST_TRY(checkSupport(queue, CL_COMMAND_SVM_FREE));
  CLAST_REQUIRE((count == 0) == (list == nullptr), CL_INVALID_VALUE);
  std::vector<void *> pointers(list, list + count);
  for (void *pointer : pointers) {
    std::shared_ptr<SharedAllocation> allocation = queue.context->allocations.find(pointer);
    CLAST_REQUIRE(!pointer || function || (allocation && allocation->start() == pointer),
                  CL_INVALID_VALUE);
  }
  cl_event handle = nullptr;
  CLAST_TRY(queue.enqueue({CL_COMMAND_SVM_FREE}, {events.waitCount, events.waitList, &handle}));
  Event &event = *Event::find(handle);
  queue.scheduler().addCallback(
      event, CL_COMPLETE, [=, owner = queue.shared_from_this()](cl_int) mutable {
        if (function)
          return function(owner->handle(), pointers.size(), pointers.data(), data);
        for (void *pointer : pointers)
          owner->context->allocations.remove(pointer);
      });
  if (!events.result)
    return event.release();
  *events.result = handle;
  return {};
}

/// Memory stays where it was allocated, so this only checks the hint.
Status checkMigration(const CommandQueue &queue, const void *pointer, size_t size,
                      cl_mem_migration_flags flags) {
  CLAST_REQUIRE(!(flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
                CL_INVALID_VALUE);
  CLAST_TRY(allocationOf(queue, pointer, size));
  return {};
}

Status migrateSvm(CommandQueue &queue, cl_uint count, const void **pointers, const size_t *sizes,
                  cl_mem_migration_flags flags, Events events) {
  CLAST_TRY(checkSupport(queue, CL_COMMAND_SVM_MIGRATE_MEM));
  CLAST_REQUIRE(count != 0 && pointers, CL_INVALID_VALUE);
  for (cl_uint index = 0; index < count; ++index)
    CLAST_TRY(checkMigration(queue, pointers[index], sizes ? sizes[index] : 0, flags));
  return queue.enqueue({CL_COMMAND_SVM_MIGRATE_MEM}, events);
}

Status migrateUsm(CommandQueue &queue, const void *pointer, size_t size,
                  cl_mem_migration_flags flags, Events events) {
  CLAST_TRY(checkMigration(queue, pointer, size, flags));
  return queue.enqueue({CL_COMMAND_MIGRATEMEM_INTEL}, events);
}

/// The extension defines no advice but the default.
Status advise(CommandQueue &queue, const void *pointer, size_t size, cl_mem_advice_intel advice,
              Events events) {
  CLAST_REQUIRE(advice == 0, CL_INVALID_VALUE);
  CLAST_TRY(allocationOf(queue, pointer, size));
  return queue.enqueue({CL_COMMAND_MEMADVISE_INTEL}, events);
}

} // namespace

void addSvmCommands(cl_icd_dispatch &table) {
  CLAST_ENTRY(clEnqueueSVMMemcpy, copy<CL_COMMAND_SVM_MEMCPY>);
  CLAST_ENTRY(clEnqueueSVMMemFill, fill<CL_COMMAND_SVM_MEMFILL>);
  CLAST_ENTRY(clEnqueueSVMMap, map);
  CLAST_ENTRY(clEnqueueSVMUnmap, unmap);
  CLAST_ENTRY(clEnqueueSVMFree, enqueueFree);
  CLAST_ENTRY(clEnqueueSVMMigrateMem, migrateSvm);
}

void addRecordedSvmCommands(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clCommandSVMMemcpyKHR, recordCopy);
  CLAST_EXTENSION_ENTRY(clCommandSVMMemFillKHR, recordFill);
}

void addUsmCommands(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clEnqueueMemcpyINTEL, copy<CL_COMMAND_MEMCPY_INTEL>);
  CLAST_EXTENSION_ENTRY(clEnqueueMemFillINTEL, fill<CL_COMMAND_MEMFILL_INTEL>);
  CLAST_EXTENSION_ENTRY(clEnqueueMemsetINTEL, setBytes);
  CLAST_EXTENSION_ENTRY(clEnqueueMigrateMemINTEL, migrateUsm);
  CLAST_EXTENSION_ENTRY(clEnqueueMemAdviseINTEL, advise);
}

} // namespace clast::opencl
