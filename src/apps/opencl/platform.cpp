#include "apps/opencl/platform.h"

#include "apps/opencl/entry.h"
#include "apps/opencl/environment.h"
#include "apps/opencl/profile.h"
#include "apps/opencl/sharing.h"
#include "clast/compiler.h"
#include "support/os/foreign_exit_handlers.h"
#include "support/text.h"

#include <algorithm>

namespace clast::opencl {
namespace {

std::vector<std::string> commonExtensions(const Platform &platform) {
  std::vector<std::string> names = platform.devices().front()->features();
  std::erase_if(names, [&](const std::string &name) {
    return !name.starts_with("cl") ||
           !std::ranges::all_of(platform.devices(), [&](Device *one) { return one->has(name); });
  });
  return names;
}

runtime::Outcome<Platform *> findPlatform() {
  os::ForeignExitHandlers ofVulkan;
  runtime::InstanceOptions options;
  if (environment().validate)
    options.onValidationMessage = [](std::string_view message) {
      log(LogLevel::Quiet, "validation: " + std::string(message));
    };
  CLAST_TRY_ASSIGN(auto created, runtime::Instance::create(options));
  const runtime::Instance &instance = *created.release();
  CLAST_TRY_ASSIGN(const runtime::Adapter *chosen, instance.findAdapter(environment().device));

  // Applications tend to use every device that they find, so a CPU is not offered beside a GPU.
  auto platform = std::make_shared<Platform>();
  for (const runtime::Adapter &adapter : instance.adapters())
    if (&adapter == chosen || (environment().device.empty() && adapter.isCpu() == chosen->isCpu()))
      platform->add(instance, adapter);
  platform->retain();
  return platform.get();
}

Status getPlatformIds(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
  CLAST_REQUIRE(platforms ? capacity != 0 : count != nullptr, CL_INVALID_VALUE);
  Platform *platform = Platform::get();
  if (count)
    *count = platform ? 1 : 0;
  CLAST_REQUIRE(platform, CL_PLATFORM_NOT_FOUND_KHR);
  if (platforms)
    *platforms = platform->handle();
  return {};
}

Checked<Info> getPlatformInfo(Platform &platform, cl_platform_info name) {
  if (std::optional<Info> answer = sharingInfo(platform.devices(), name))
    return *answer;
  auto isFull = [](const Device *device) { return hasFullProfile(device->adapter()); };
  switch (name) {
  case CL_PLATFORM_PROFILE:
    return Info::text(profileName(std::ranges::max(platform.devices(), {}, isFull)->adapter()));
  case CL_PLATFORM_VERSION: return Info::text(versionText(platform.version()));
  case CL_PLATFORM_NUMERIC_VERSION: return Info::of<cl_version>(platform.version());
  case CL_PLATFORM_NAME:
  case CL_PLATFORM_VENDOR:
  case CL_PLATFORM_ICD_SUFFIX_KHR: return Info::text("Clast");
  case CL_PLATFORM_EXTENSIONS: return Info::text(join(commonExtensions(platform), " "));
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return withVersions(commonExtensions(platform), CL_MAKE_VERSION(1, 0, 0));
  case CL_PLATFORM_HOST_TIMER_RESOLUTION: return Info::of<cl_ulong>(1);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Status getDeviceIds(Platform &platform, cl_device_type type, cl_uint capacity,
                    cl_device_id *devices, cl_uint *count) {
  CLAST_REQUIRE(devices ? capacity != 0 : count != nullptr, CL_INVALID_VALUE);
  Checked<Devices> found = platform.devicesOfType(type);
  if (count)
    *count = found ? found->size() : 0;
  if (!found)
    return found.error();
  if (devices)
    std::copy_n(found->begin(), std::min<size_t>(capacity, found->size()), devices);
  return {};
}

Status unloadPlatformCompiler(Platform &) { return {}; }

} // namespace

Platform *Platform::get() {
  static Platform *platform = [] {
    watchProcess();
    auto found = findPlatform();
    noteVulkanLoaded();
    // A machine without Vulkan is no cause for a message in every OpenCL program.
    bool asked = !environment().device.empty() || environment().validate;
    if (!found)
      log(asked ? LogLevel::Warnings : LogLevel::Errors, found.error().message);
    return found ? *found : nullptr;
  }();
  return platform;
}

void Platform::add(const runtime::Instance &instance, const runtime::Adapter &adapter) {
  auto device = std::make_shared<Device>(*this, instance, adapter);
  device->retain();
  all.push_back(device.get());
}

cl_version Platform::version() const {
  return std::ranges::max(all, {}, &Device::version)->version();
}

Checked<Devices> Platform::devicesOfType(cl_device_type wanted) const {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  CLAST_REQUIRE(wanted == CL_DEVICE_TYPE_ALL || (wanted != 0 && !(wanted & ~known)),
                CL_INVALID_DEVICE_TYPE);
  Devices found;
  for (Device *device : all)
    if (wanted & device->type() || (wanted & CL_DEVICE_TYPE_DEFAULT && device == all.front()))
      found.push_back(device);
  CLAST_REQUIRE(!found.empty(), CL_DEVICE_NOT_FOUND);
  return found;
}

void Platform::prepareForExit(os::ExitDeadline deadline, bool mayFlush) {
  for (Device *device : all)
    device->prepareForExit(deadline, mayFlush);
  scheduler.prepareForExit(deadline, mayFlush);
}

Info withVersions(const std::vector<std::string> &names, cl_version usual) {
  using Row = std::pair<std::string_view, cl_version>;
  static constexpr Row versions[] = {
      {"cl_ext_buffer_device_address", CL_MAKE_VERSION(1, 0, 2)},
      {"cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)},
      {"cl_khr_command_buffer_mutable_dispatch", CL_MAKE_VERSION(0, 9, 5)},
      {"cl_khr_external_memory", CL_MAKE_VERSION(1, 0, 1)},
      {"cl_khr_external_semaphore", CL_MAKE_VERSION(1, 0, 1)},
      {"cl_khr_integer_dot_product", CL_MAKE_VERSION(2, 0, 0)}};
  std::vector<cl_name_version> entries;
  entries.reserve(names.size());
  for (const std::string &name : names) {
    const Row *row = std::ranges::find(versions, name, &Row::first);
    entries.push_back(nameAndVersion(name, row != std::end(versions) ? row->second : usual));
  }
  return Info::array(entries);
}

cl_name_version nameAndVersion(std::string_view name, cl_version version) {
  cl_name_version entry{version, {}};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

std::string versionText(cl_version ofOpenCL) {
  return "OpenCL 3." + std::to_string(CL_VERSION_MINOR(ofOpenCL)) + " Clast " + version();
}

void addPlatformEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clGetPlatformIDs, getPlatformIds);
  CLAST_ENTRY(clGetPlatformInfo, getPlatformInfo);
  CLAST_ENTRY(clGetDeviceIDs, getDeviceIds);
  CLAST_ENTRY(clUnloadPlatformCompiler, unloadPlatformCompiler);
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
}

} // namespace clast::opencl
