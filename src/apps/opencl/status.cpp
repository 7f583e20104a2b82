#include "apps/opencl/status.h"

namespace clast::opencl {
namespace {

cl_int codeOf(runtime::Fault fault) {
  using enum runtime::Fault;
  switch (fault) {
  case OutOfHostMemory: return CL_OUT_OF_HOST_MEMORY;
  case OutOfDeviceMemory: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  case InvalidModule: return CL_INVALID_PROGRAM_EXECUTABLE;
  case InvalidArgument: return CL_INVALID_KERNEL_ARGS;
  case InvalidWorkGroupSize: return CL_INVALID_WORK_GROUP_SIZE;
  case InvalidGlobalSize: return CL_INVALID_GLOBAL_WORK_SIZE;
  default: return CL_OUT_OF_RESOURCES;
  }
}

} // namespace

ApiError toApiError(const runtime::Failure &failure) {
  return {codeOf(failure.fault), failure.message};
}

Status Info::deliver(size_t capacity, void *destination, size_t *size) const {
  if (destination) {
    CLAST_REQUIRE(capacity >= bytes.size(), CL_INVALID_VALUE);
    bytes.copy(static_cast<char *>(destination), bytes.size());
  }
  if (size)
    *size = bytes.size();
  return {};
}

} // namespace clast::opencl
