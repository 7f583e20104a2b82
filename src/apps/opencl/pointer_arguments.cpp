// Kernel arguments that are given as pointers or as device addresses.

#include "apps/opencl/kernel.h"

#include <algorithm>
#include <cstring>

namespace clast::opencl {
namespace {

bool hasPointers(const Context &context) {
  return std::ranges::any_of(context.devices, &runtime::Adapter::hasPointers, &Device::adapter);
}

Checked<KernelArgument> intoAllocation(const Kernel &kernel, cl_ulong address) {
  const auto *pointer = reinterpret_cast<const void *>(address);
  std::shared_ptr<SharedAllocation> allocation = kernel.context().allocations.find(pointer);
  if (!allocation)
    return ApiError{CL_INVALID_ARG_VALUE, "the pointer leads into no allocation of the context"};
  return KernelArgument{.allocation = allocation, .pointerOffset = allocation->offsetOf(pointer)};
}

Checked<KernelArgument> intoBuffer(const Kernel &kernel, cl_ulong address) {
  std::shared_ptr<Memory> buffer = kernel.context().addressedBuffers.find(address);
  if (!buffer)
    return ApiError{CL_INVALID_ARG_VALUE, "the address lies in no buffer with a device address"};
  return KernelArgument{.memory = buffer, .pointerOffset = address - buffer->deviceAddress};
}

using Resolve = Checked<KernelArgument> (*)(const Kernel &, cl_ulong);

template <Resolve resolve> Status setAddress(Kernel &kernel, cl_uint index, cl_ulong address) {
  CLAST_REQUIRE(hasPointers(kernel.context()), CL_INVALID_OPERATION);
  CLAST_REQUIRE(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  CLAST_REQUIRE(runtime::valueClassOf(kernel.reflection().arguments[index].kind) ==
                    runtime::ValueClass::Buffer,
                resolve == intoBuffer ? CL_INVALID_ARG_INDEX : CL_INVALID_ARG_VALUE);
  CLAST_TRY_ASSIGN(kernel.arguments[index], address == 0 ? KernelArgument{runtime::BufferRange()}
                                                         : resolve(kernel, address));
  return {};
}

Status checkAddresses(const Kernel &kernel, Resolve resolve, size_t size, const void *list) {
  CLAST_REQUIRE(size % sizeof(cl_ulong) == 0, CL_INVALID_VALUE);
  for (size_t offset = 0; offset < size; offset += sizeof(cl_ulong)) {
    cl_ulong address = 0;
    std::memcpy(&address, static_cast<const std::byte *>(list) + offset, sizeof address);
    CLAST_REQUIRE(address == 0 || resolve(kernel, address), CL_INVALID_VALUE);
  }
  return {};
}

} // namespace

Status setPointerArgument(Kernel &kernel, cl_uint index, const void *pointer) {
  return setAddress<intoAllocation>(kernel, index, reinterpret_cast<uintptr_t>(pointer));
}

/// Nothing is kept: all memory is always there for a kernel, and the compiler knows which kernels
/// follow pointers.
Status setExecutionInfo(Kernel &kernel, cl_kernel_exec_info name, size_t size, const void *value) {
  CLAST_REQUIRE(hasPointers(kernel.context()), CL_INVALID_OPERATION);
  CLAST_REQUIRE(value || size == 0, CL_INVALID_VALUE);
  switch (name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    return checkAddresses(kernel, intoAllocation, size, value);
  case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: return checkAddresses(kernel, intoBuffer, size, value);
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    CLAST_REQUIRE(size == sizeof(cl_bool), CL_INVALID_VALUE);
    CLAST_REQUIRE(!*static_cast<const cl_bool *>(value), CL_INVALID_OPERATION);
    return {};
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    CLAST_REQUIRE(size == sizeof(cl_bool), CL_INVALID_VALUE);
    return {};
  default: return ApiError{CL_INVALID_VALUE};
  }
}

void addPointerArgumentEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clSetKernelArgSVMPointer, setPointerArgument);
  CLAST_ENTRY(clSetKernelExecInfo, setExecutionInfo);
}

void addPointerArgumentExtensions(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clSetKernelArgMemPointerINTEL, setPointerArgument);
  CLAST_EXTENSION_ENTRY(clSetKernelArgDevicePointerEXT, setAddress<intoBuffer>);
}

} // namespace clast::opencl
