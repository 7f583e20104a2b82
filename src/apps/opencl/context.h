#pragma once

#include "apps/opencl/addressed_buffers.h"
#include "apps/opencl/platform.h"
#include "apps/opencl/shared_allocations.h"

#include <set>

namespace clast::opencl {

class Memory;

class Context : public Object<Context, _cl_context, CL_INVALID_CONTEXT> {
public:
  using Notify = void (*)(const char *, const void *, size_t, void *);

  Context(Device &device, std::vector<cl_context_properties> properties, Notify notify,
          void *notifyData)
      : device(device), properties(std::move(properties)), notify(notify), notifyData(notifyData) {}

  /// Passes an error's message to the application's callback, and returns the error.
  ApiError report(ApiError error) const;
  /// Checks a list of devices that may be empty.
  Status checkDevices(cl_uint count, const cl_device_id *devices) const;

  Device &device;
  const std::vector<cl_context_properties> properties;
  DestructorCallbacks destructorCallbacks;
  /// The mirrors that kernels were given, and so may have kept pointers to: see mirrors.h.
  std::set<std::weak_ptr<Memory>, std::owner_less<>> passedMirrors;
  std::mutex mirrorMutex;
  SharedAllocations allocations;
  AddressedBuffers addressedBuffers;

private:
  Notify notify;
  void *notifyData;
};

} // namespace clast::opencl
