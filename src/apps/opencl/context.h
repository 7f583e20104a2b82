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

  /// The devices are open.
  Context(Devices devices, std::vector<cl_context_properties> properties, Notify notify,
          void *notifyData)
      : devices(std::move(devices)), properties(std::move(properties)), notify(notify),
        notifyData(notifyData) {}

  bool hasSeveralDevices() const { return devices.size() > 1; }
  Device &firstDevice() const { return *devices.front(); }
  Scheduler &scheduler() const {
    return hasSeveralDevices() ? firstDevice().platform().scheduler : firstDevice().scheduler();
  }
  /// Whether commands work on the memory that is given with CL_MEM_USE_HOST_PTR, mapped or not.
  bool sharesHostMemory() const;

  /// Passes an error's message to the application's callback, and returns the error.
  ApiError report(ApiError error) const;

  const Devices devices;
  const std::vector<cl_context_properties> properties;
  DestructorCallbacks destructorCallbacks;
  /// The buffers with copies that kernels were given, and so may have kept pointers to: see
  /// memory_uses.h.
  std::set<std::weak_ptr<Memory>, std::owner_less<>> passedBuffers;
  std::mutex passedMutex;
  SharedAllocations allocations;
  AddressedBuffers addressedBuffers;

private:
  Notify notify;
  void *notifyData;
};

/// Checks an application's list of some of those devices, and gives each once. An empty list
/// stands for all.
Checked<Devices> chooseDevices(const Devices &among, cl_uint count, const cl_device_id *given);
Info handlesOf(const Devices &devices);

} // namespace clast::opencl
