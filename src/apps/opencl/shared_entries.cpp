// Allocating, freeing and describing SVM and USM.

#include "apps/opencl/memory.h"

#include <bit>

namespace clast::opencl {
namespace {

using runtime::Placement;

constexpr uint64_t largestAlignment = 1 << 16;

Checked<void *> allocate(Context &context, SharedAllocation allocation, size_t size,
                         uint64_t alignment) {
  CLAST_REQUIRE(std::popcount(alignment) <= 1 && alignment <= largestAlignment, CL_INVALID_VALUE);
  CLAST_REQUIRE(size != 0 && size <= allocation.home->adapter().maxBufferSize,
                CL_INVALID_BUFFER_SIZE);
  alignment = std::max<uint64_t>(alignment, sizeof(cl_long16));
  // What is left over keeps a pointer to the end from being the start of the next allocation.
  auto buffer = allocateOrWait(context, [&] {
    return runtime::Buffer::create(allocation.home->runtime(), size + alignment,
                                   allocation.placement);
  });
  if (!buffer)
    return ApiError{CL_OUT_OF_RESOURCES, buffer.error().message};
  allocation.range = {*buffer, -(*buffer)->address() % alignment, size};
  (*buffer)->expose(allocation.range.offset, size);
  void *start = allocation.start();
  context.allocations.add(std::make_shared<SharedAllocation>(std::move(allocation)));
  return start;
}

Checked<void *> allocateSvm(Context &context, cl_svm_mem_flags flags, size_t size,
                            cl_uint alignment) {
  bool isFine = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
  bool hasAtomics = flags & CL_MEM_SVM_ATOMICS;
  CLAST_REQUIRE(
      !(flags & ~(kernelAccessFlags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) &&
          std::popcount(flags & kernelAccessFlags) <= 1 && (isFine || !hasAtomics),
      CL_INVALID_VALUE);
  CLAST_REQUIRE(svmCapabilities(context.firstDevice()) &
                    (hasAtomics ? CL_DEVICE_SVM_ATOMICS
                     : isFine   ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER
                                : CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
                CL_INVALID_OPERATION);
  return allocate(context,
                  {.placement = isFine ? Placement::Shared : Placement::Shadowed,
                   .home = &context.firstDevice()},
                  size, alignment);
}

Checked<cl_mem_alloc_flags_intel> readUsmFlags(const cl_mem_properties_intel *properties,
                                               cl_unified_shared_memory_type_intel type) {
  constexpr cl_mem_alloc_flags_intel places =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  auto read = [&](cl_mem_properties_intel name, cl_mem_properties_intel value) -> Status {
    flags = value;
    CLAST_REQUIRE(name == CL_MEM_ALLOC_FLAGS_INTEL &&
                      !(flags & ~(places | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) &&
                      std::popcount(flags & places) <= (type == CL_MEM_TYPE_SHARED_INTEL ? 1 : 0),
                  CL_INVALID_PROPERTY);
    return {};
  };
  CLAST_TRY(readProperties(properties, CL_INVALID_PROPERTY, read));
  return flags;
}

template <cl_unified_shared_memory_type_intel type>
Checked<void *> allocateUsm(Context &context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment) {
  bool isOnDevice = type == CL_MEM_TYPE_DEVICE_INTEL;
  CLAST_REQUIRE(device || !isOnDevice, CL_INVALID_DEVICE);
  CLAST_TRY_ASSIGN(Devices homes,
                   chooseDevices(context.devices, device ? 1 : 0, device ? &device : nullptr));
  CLAST_REQUIRE(usmCapabilities(*homes.front(), type) != 0, CL_INVALID_OPERATION);
  CLAST_TRY_ASSIGN(cl_mem_alloc_flags_intel flags, readUsmFlags(properties, type));
  return allocate(context,
                  {{},
                   isOnDevice ? Placement::Reserved : Placement::Shared,
                   type,
                   flags,
                   device,
                   homes.front()},
                  size, alignment);
}

Checked<void *> allocateOnHost(Context &context, const cl_mem_properties_intel *properties,
                               size_t size, cl_uint alignment) {
  return allocateUsm<CL_MEM_TYPE_HOST_INTEL>(context, nullptr, properties, size, alignment);
}

template <bool isUsm, bool blocks> Status freeAllocation(Context &context, void *pointer) {
  if (!pointer || isProcessExiting())
    return {};
  std::shared_ptr<SharedAllocation> allocation = context.allocations.find(pointer);
  CLAST_REQUIRE(allocation && (allocation->type != CL_MEM_TYPE_UNKNOWN_INTEL) == isUsm &&
                    context.allocations.remove(pointer),
                CL_INVALID_VALUE);
  // Any command may reach it through a pointer.
  Scheduler &scheduler = context.scheduler();
  scheduler.keepForCommands(allocation->range.buffer);
  if (blocks)
    (void)scheduler.drain();
  return {};
}

constexpr auto freeSvm = freeAllocation<false, false>;
constexpr auto freeUsm = freeAllocation<true, false>;
constexpr auto freeUsmAndWait = freeAllocation<true, true>;

Checked<Info> getAllocationInfo(Context &context, const void *pointer, cl_mem_info_intel name) {
  std::shared_ptr<SharedAllocation> found = context.allocations.find(pointer);
  const SharedAllocation allocation =
      found && found->type != CL_MEM_TYPE_UNKNOWN_INTEL && found->holds(pointer, 1)
          ? *found
          : SharedAllocation();
  switch (name) {
  case CL_MEM_ALLOC_TYPE_INTEL: return Info::of<cl_uint>(allocation.type);
  case CL_MEM_ALLOC_BASE_PTR_INTEL: return Info::of<void *>(allocation.start());
  case CL_MEM_ALLOC_SIZE_INTEL: return Info::of<size_t>(allocation.range.size);
  case CL_MEM_ALLOC_DEVICE_INTEL: return Info::of<cl_device_id>(allocation.device);
  case CL_MEM_ALLOC_FLAGS_INTEL: return Info::of<cl_bitfield>(allocation.flags);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

void addSvmEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clSVMAlloc, allocateSvm);
  CLAST_ENTRY(clSVMFree, freeSvm);
}

void addUsmEntries(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clHostMemAllocINTEL, allocateOnHost);
  CLAST_EXTENSION_ENTRY(clDeviceMemAllocINTEL, allocateUsm<CL_MEM_TYPE_DEVICE_INTEL>);
  CLAST_EXTENSION_ENTRY(clSharedMemAllocINTEL, allocateUsm<CL_MEM_TYPE_SHARED_INTEL>);
  CLAST_EXTENSION_ENTRY(clMemFreeINTEL, freeUsm);
  CLAST_EXTENSION_ENTRY(clMemBlockingFreeINTEL, freeUsmAndWait);
  CLAST_EXTENSION_ENTRY(clGetMemAllocInfoINTEL, getAllocationInfo);
}

} // namespace clast::opencl
