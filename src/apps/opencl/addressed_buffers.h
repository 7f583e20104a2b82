#pragma once

#include "apps/opencl/status.h"

#include <map>
#include <memory>
#include <mutex>

// cl_ext_buffer_device_address is newer than Debian's headers.
#ifndef cl_ext_buffer_device_address
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
using clSetKernelArgDevicePointerEXT_fn = cl_int (*)(cl_kernel, cl_uint, cl_ulong);
#endif

namespace clast::opencl {

class Memory;

/// The buffers of a context whose device addresses the application may use.
class AddressedBuffers {
public:
  void add(const std::shared_ptr<Memory> &buffer);
  /// The one that an address leads into or just past; null if there is none.
  std::shared_ptr<Memory> find(cl_ulong address) const;

private:
  mutable std::mutex mutex;
  /// Those over shared memory may overlap.
  std::multimap<cl_ulong, std::weak_ptr<Memory>, std::greater<>> buffers;
  size_t sizeAfterSweep = 0;
};

} // namespace clast::opencl
