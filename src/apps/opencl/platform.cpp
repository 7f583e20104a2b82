#include "apps/opencl/platform.h"

#include "apps/opencl/entry.h"
#include "apps/opencl/environment.h"
#include "apps/opencl/profile.h"
#include "clast/compiler.h"
#include "support/os/foreign_exit_handlers.h"
#include "support/text.h"

namespace clast::opencl {
namespace {

constexpr const char *platformExtensions[] = {"cl_khr_icd", "cl_khr_extended_versioning"};

runtime::Outcome<std::vector<std::shared_ptr<Platform>>> findPlatforms() {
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
  std::vector<std::shared_ptr<Platform>> platforms;
  for (const runtime::Adapter &adapter : instance.adapters()) {
    if (&adapter == chosen || (environment().device.empty() && !adapter.isCpu())) {
      platforms.push_back(std::make_shared<Platform>(instance, adapter));
      platforms.back()->retain();
    }
  }
  return platforms;
}

Status getPlatformIds(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
  CLAST_REQUIRE(platforms ? capacity != 0 : count != nullptr, CL_INVALID_VALUE);
  std::span all = Platform::all();
  for (size_t index = 0; platforms && index < std::min<size_t>(capacity, all.size()); ++index)
    platforms[index] = all[index]->handle();
  if (count)
    *count = all.size();
  CLAST_REQUIRE(!all.empty(), CL_PLATFORM_NOT_FOUND_KHR);
  return {};
}

Checked<Info> getPlatformInfo(Platform &platform, cl_platform_info name) {
  switch (name) {
  case CL_PLATFORM_PROFILE: return Info::text(profileName(platform.device().adapter()));
  case CL_PLATFORM_VERSION: return Info::text(versionText());
  case CL_PLATFORM_NUMERIC_VERSION: return Info::of<cl_version>(openCLVersion);
  case CL_PLATFORM_NAME:
  case CL_PLATFORM_VENDOR:
  case CL_PLATFORM_ICD_SUFFIX_KHR: return Info::text("Clast");
  case CL_PLATFORM_EXTENSIONS: return Info::text(join(platformExtensions, " "));
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION: {
    std::vector<cl_name_version> extensions;
    for (const char *extension : platformExtensions)
      extensions.push_back(nameAndVersion(extension, CL_MAKE_VERSION(1, 0, 0)));
    return Info::array(extensions);
  }
  case CL_PLATFORM_HOST_TIMER_RESOLUTION: return Info::of<cl_ulong>(1);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

Status getDeviceIds(Platform &platform, cl_device_type type, cl_uint capacity,
                    cl_device_id *devices, cl_uint *count) {
  CLAST_REQUIRE(devices ? capacity != 0 : count != nullptr, CL_INVALID_VALUE);
  Status found = platform.device().matches(type);
  if (count)
    *count = found ? 1 : 0;
  if (found && devices)
    *devices = platform.device().handle();
  return found;
}

Status unloadPlatformCompiler(Platform &) { return {}; }

} // namespace

Platform::Platform(const runtime::Instance &instance, const runtime::Adapter &adapter)
    : onlyDevice(std::make_shared<Device>(*this, instance, adapter)) {
  onlyDevice->retain();
}

std::span<const std::shared_ptr<Platform>> Platform::all() {
  static const auto *platforms = [] {
    watchProcess();
    auto found = findPlatforms();
    noteVulkanLoaded();
    // A machine without Vulkan is no cause for a message in every OpenCL program.
    bool asked = !environment().device.empty() || environment().validate;
    if (!found)
      log(asked ? LogLevel::Warnings : LogLevel::Errors, found.error().message);
    return new std::vector(found ? *found : std::vector<std::shared_ptr<Platform>>());
  }();
  return *platforms;
}

cl_name_version nameAndVersion(std::string_view name, cl_version version) {
  cl_name_version entry{version, {}};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

std::string versionText() { return std::string("OpenCL 3.0 Clast ") + version(); }

void addPlatformEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clGetPlatformIDs, getPlatformIds);
  CLAST_ENTRY(clGetPlatformInfo, getPlatformInfo);
  CLAST_ENTRY(clGetDeviceIDs, getDeviceIds);
  CLAST_ENTRY(clUnloadPlatformCompiler, unloadPlatformCompiler);
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
}

} // namespace clast::opencl
