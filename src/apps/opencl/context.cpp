#include "apps/opencl/context.h"

#include "apps/opencl/entry.h"

namespace clast::opencl {
namespace {

using NewContext = Checked<std::shared_ptr<Context>>;

struct ContextProperties {
  std::vector<cl_context_properties> list;
  Platform *platform = nullptr;
};

Checked<ContextProperties> readContextProperties(const cl_context_properties *list) {
  Platform *platform = nullptr;
  auto read = [&](cl_context_properties name, cl_context_properties value) -> Status {
    if (name == CL_CONTEXT_PLATFORM) {
      platform = Platform::find(reinterpret_cast<cl_platform_id>(value));
      CLAST_REQUIRE(platform, CL_INVALID_PLATFORM);
      return {};
    }
    CLAST_REQUIRE(name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE),
                  CL_INVALID_PROPERTY);
    return {};
  };
  CLAST_TRY_ASSIGN(auto copy, readProperties(list, CL_INVALID_PROPERTY, read));
  return ContextProperties{std::move(copy), platform};
}

NewContext createContext(const cl_context_properties *list, cl_uint count,
                         const cl_device_id *devices, Context::Notify notify, void *data) {
  CLAST_TRY_ASSIGN(ContextProperties properties, readContextProperties(list));
  CLAST_REQUIRE(devices && count != 0 && (notify || !data), CL_INVALID_VALUE);
  Device *device = Device::find(devices[0]);
  CLAST_REQUIRE(device && (!properties.platform || properties.platform == &device->platform()),
                CL_INVALID_DEVICE);
  auto context = std::make_shared<Context>(*device, std::move(properties.list), notify, data);
  CLAST_TRY(context->checkDevices(count, devices));
  CLAST_TRY(device->open());
  return context;
}

NewContext createContextFromType(const cl_context_properties *list, cl_device_type type,
                                 Context::Notify notify, void *data) {
  CLAST_TRY_ASSIGN(auto properties, readContextProperties(list));
  Platform *platform = properties.platform;
  CLAST_REQUIRE(notify || !data, CL_INVALID_VALUE);
  CLAST_REQUIRE(!Platform::all().empty(), CL_INVALID_PLATFORM);
  Device &device = platform ? platform->device() : Platform::all().front()->device();
  CLAST_TRY(device.matches(type));
  cl_device_id handle = device.handle();
  return createContext(list, 1, &handle, notify, data);
}

Checked<Info> getContextInfo(Context &context, cl_context_info name) {
  switch (name) {
  case CL_CONTEXT_REFERENCE_COUNT: return Info::of<cl_uint>(context.referenceCount());
  case CL_CONTEXT_NUM_DEVICES: return Info::of<cl_uint>(1);
  case CL_CONTEXT_DEVICES: return Info::of<cl_device_id>(context.device.handle());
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

Status Context::checkDevices(cl_uint count, const cl_device_id *devices) const {
  CLAST_REQUIRE((count == 0) == (devices == nullptr), CL_INVALID_VALUE);
  for (cl_device_id given : std::span(devices, count))
    CLAST_REQUIRE(given == device.handle(), CL_INVALID_DEVICE);
  return {};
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
