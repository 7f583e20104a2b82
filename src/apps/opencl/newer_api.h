#pragma once

// What Debian's OpenCL headers lack, or have from an earlier version of an extension.

#include <CL/cl_ext.h>

#ifndef cl_ext_buffer_device_address
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
using clSetKernelArgDevicePointerEXT_fn = cl_int (*)(cl_kernel, cl_uint, cl_ulong);
#endif

#ifndef cl_khr_spirv_queries
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif

#ifndef CL_MEM_DEVICE_HANDLE_LIST_KHR
#define CL_MEM_DEVICE_HANDLE_LIST_KHR 0x2051
#define CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR 0x2052
#define CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR 0x2053
#define CL_SEMAPHORE_EXPORTABLE_KHR 0x2054
#endif

#ifndef CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#define CL_COMMAND_BUFFER_CONTEXT_KHR 0x1299
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#define CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR 0x12A2
#define CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B7
#define CL_MUTABLE_DISPATCH_ASSERTS_KHR 0x12B8
#define CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR 1
#endif

/// The types in here hide those of the same names in the headers.
namespace clast::opencl {

using clReImportSemaphoreSyncFdKHR_fn = cl_int (*)(cl_semaphore_khr, cl_properties *, int);

/// A function of cl_khr_command_buffer 0.9.8 that records a command.
template <class... Arguments>
using RecordFunction = cl_int (*)(cl_command_buffer_khr, cl_command_queue, const cl_properties *,
                                  Arguments..., cl_uint, const cl_sync_point_khr *,
                                  cl_sync_point_khr *, cl_mutable_command_khr *);
using Sizes = const size_t *;

using clCommandBarrierWithWaitListKHR_fn = RecordFunction<>;
using clCommandCopyBufferKHR_fn = RecordFunction<cl_mem, cl_mem, size_t, size_t, size_t>;
using clCommandCopyBufferRectKHR_fn =
    RecordFunction<cl_mem, cl_mem, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t>;
using clCommandCopyBufferToImageKHR_fn = RecordFunction<cl_mem, cl_mem, size_t, Sizes, Sizes>;
using clCommandCopyImageKHR_fn = RecordFunction<cl_mem, cl_mem, Sizes, Sizes, Sizes>;
using clCommandCopyImageToBufferKHR_fn = RecordFunction<cl_mem, cl_mem, Sizes, Sizes, size_t>;
using clCommandFillBufferKHR_fn = RecordFunction<cl_mem, const void *, size_t, size_t, size_t>;
using clCommandFillImageKHR_fn = RecordFunction<cl_mem, const void *, Sizes, Sizes>;
using clCommandNDRangeKernelKHR_fn = RecordFunction<cl_kernel, cl_uint, Sizes, Sizes, Sizes>;
using clCommandSVMMemcpyKHR_fn = RecordFunction<void *, const void *, size_t>;
using clCommandSVMMemFillKHR_fn = RecordFunction<void *, const void *, size_t, size_t>;

using clUpdateMutableCommandsKHR_fn = cl_int (*)(cl_command_buffer_khr, cl_uint, const cl_uint *,
                                                 const void **);

/// cl_mutable_dispatch_config_khr of version 0.9.5, and its CL_STRUCTURE_TYPE_*.
struct DispatchUpdate {
  static constexpr cl_uint type = 0;

  cl_mutable_command_khr command;
  cl_uint argumentCount;
  cl_uint pointerCount;
  cl_uint executionInfoCount;
  cl_uint dimensions;
  const cl_mutable_dispatch_arg_khr *arguments;
  const cl_mutable_dispatch_arg_khr *pointers;
  const cl_mutable_dispatch_exec_info_khr *executionInfo;
  Sizes globalOffset;
  Sizes globalSize;
  Sizes localSize;
};

} // namespace clast::opencl
