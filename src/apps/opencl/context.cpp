#include "apps/opencl/context.h"

#include "apps/opencl/entry.h"

#include <algorithm>

namespace clast::opencl {
namespace {

using NewContext = Checked<std::shared_ptr<Context>>;

Status checkProperty(cl_context_properties name, cl_context_properties value) {
  if (name == CL_CONTEXT_PLATFORM) {
    CLAST_REQUIRE(Platform::find(reinterpret_cast<cl_platform_id>(value)), CL_INVALID_PLATFORM);
    return {};
  }
  CLAST_REQUIRE(name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE),
                CL_INVALID_PROPERTY);
  return {};
}

NewContext makeContext(const cl_context_properties *list, Checked<Devices> chosen,
                       Context::Notify notify, void *data) {
  CLAST_TRY_ASSIGN(auto properties, readProperties(list, CL_INVALID_PROPERTY, checkProperty));
  CLAST_REQUIRE(notify || !data, CL_INVALID_VALUE);
  CLAST_TRY_ASSIGN(Devices devices, std::move(chosen));
  for (Device *device : devices)
    CLAST_TRY(device->open());
  return std::make_shared<Context>(std::move(devices), std::move(properties), notify, data);
}

NewContext createContext(const cl_context_properties *list, cl_uint count,
                         const cl_device_id *devices, Context::Notify notify, void *data) {
  CLAST_REQUIRE(Platform::get(), CL_INVALID_PLATFORM);
  CLAST_REQUIRE(count != 0, CL_INVALID_VALUE);
  return makeContext(list, chooseDevices(Platform::get()->devices(), count, devices), notify, data);
}

NewContext createContextFromType(const cl_context_properties *list, cl_device_type type,
                                 Context::Notify notify, void *data) {
  CLAST_REQUIRE(Platform::get(), CL_INVALID_PLATFORM);
  return makeContext(list, Platform::get()->devicesOfType(type), notify, data);
}

Checked<Info> getContextInfo(Context &context, cl_context_info name) {
  switch (name) {
  case CL_CONTEXT_REFERENCE_COUNT: return Info::of<cl_uint>(context.referenceCount());
  case CL_CONTEXT_NUM_DEVICES: return Info::of<cl_uint>(context.devices.size());
  case CL_CONTEXT_DEVICES: return handlesOf(context.devices);
  case CL_CONTEXT_PROPERTIES: return Info::array(context.properties);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Status setDestructorCallback(Context &context, void (*callback)(cl_context, void *), void *data) {
  CLAST_REQUIRE(callback, CL_INVALID_VALUE);
  context.destructorCallbacks.add([=, handle = context.handle()] { callback(handle, data); });
  return {};
}

} // namespace

ApiError Context::report(ApiError error) const {
  if (notify && !error.message.empty()) {
    os::ExitGuardPause pause;
    notify(error.message.c_str(), nullptr, 0, notifyData);
  }
  return error;
}

bool Context::sharesHostMemory() const {
  // Each device would copy the memory in and out without regard to the others.
  return !hasSeveralDevices() && firstDevice().sharesHostMemory();
}

Checked<Devices> chooseDevices(const Devices &among, cl_uint count, const cl_device_id *given) {
  CLAST_REQUIRE((count == 0) == (given == nullptr), CL_INVALID_VALUE);
  Devices chosen;
  for (cl_device_id handle : std::span(given, count)) {
    auto device = std::ranges::find(among, handle, &Device::handle);
    CLAST_REQUIRE(device != among.end(), CL_INVALID_DEVICE);
    if (!std::ranges::count(chosen, *device))
      chosen.push_back(*device);
  }
  return given ? chosen : among;
}

Info handlesOf(const Devices &devices) {
  return Info::array(std::vector<cl_device_id>(devices.begin(), devices.end()));
}

void addContextEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateContext, createContext);
  CLAST_ENTRY(clCreateContextFromType, createContextFromType);
  CLAST_ENTRY(clRetainContext, retainObject<Context>);
  CLAST_ENTRY(clReleaseContext, releaseObject<Context>);
  CLAST_ENTRY(clGetContextInfo, getContextInfo);
  CLAST_ENTRY(clSetContextDestructorCallback, setDestructorCallback);
}

} // namespace clast::opencl
