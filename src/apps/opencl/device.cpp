#include "apps/opencl/environment.h"
#include "apps/opencl/platform.h"
#include "clast/compiler.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace clast::opencl {
namespace {

Options optionsFor(const runtime::Adapter &adapter, const DeviceFeatures &features) {
  Options options;
  options.target = adapter.target;
  options.arch = Arch::Spir64;
  options.device = features;
  // As on other drivers. OpenCL leaves this name to programs.
  options.language.undefines = {"VULKAN"};
  options.language.currentDate = true;
  // No OpenCL call makes one.
  options.device.multisampledImages = false;
  // Measured there: addresses are up to a tenth faster than descriptors, and never slower.
  options.interface.physicalStorageBuffers = adapter.isNvidia() && adapter.hasDeviceAddresses();
  options.interface.globalOffset = GlobalOffset::PushConstant;
  options.interface.moduleConstantsInStorageBuffer = true;

  options.interface.flatImages = true;
  // A push constant is cheaper than a query, which also has to guess the type of an unread image.
  options.interface.imageQueries = ImageQueries::Implicit;
  options.workarounds = adapter.workarounds;
  options.workarounds.snapNegativeCoordinates = true;
  options.spirv.validate = environment().validate;
  return options;
}

std::vector<std::string> listFeatures(const runtime::Adapter &adapter) {
  Options options = optionsFor(adapter, adapter.features);
  options.language.standard = Standard::CL3_0;
  std::vector<std::string> compiled = supportedFeatures(options);
  std::set<std::string> names(compiled.begin(), compiled.end());
  names.insert({"cl_khr_create_command_queue", "cl_khr_device_uuid", "cl_khr_extended_versioning",
                "cl_khr_icd", "cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_suggested_local_work_size",
                "cl_ext_cxx_for_opencl"});
  return {names.begin(), names.end()};
}

void onExit() {
  markProcessExiting();
  for (const std::shared_ptr<Platform> &platform : Platform::all())
    platform->device().prepareForExit();
}

/// A Vulkan driver that compiles on its own threads crashes if its static objects are destroyed
/// under it. Those that it makes late go before an `atexit` handler of ours would run, but the
/// exiting thread's own variables go first of all.
void watchForExit() {
  struct Watcher {
    ~Watcher() { onExit(); }
  };
  if (gettid() == getpid())
    thread_local Watcher watcher;
  std::atexit(onExit);
}

} // namespace

Device::Device(Platform &platform, const runtime::Instance &instance,
               const runtime::Adapter &adapter)
    : owner(platform), instance(instance), description(adapter),
      featureNames(listFeatures(adapter)) {}

Status Device::matches(cl_device_type wanted) const {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  CLAST_REQUIRE(wanted == CL_DEVICE_TYPE_ALL || (wanted != 0 && !(wanted & ~known)),
                CL_INVALID_DEVICE_TYPE);
  CLAST_REQUIRE(wanted & (type() | CL_DEVICE_TYPE_DEFAULT), CL_DEVICE_NOT_FOUND);
  return {};
}

bool Device::has(std::string_view feature) const {
  return std::ranges::binary_search(featureNames, feature, std::less());
}

Status Device::open() {
  std::lock_guard lock(mutex);
  if (opened)
    return {};
  auto device = runtime::Device::open(instance, description,
                                      {.stageTransfers = environment().stageTransfers});
  if (!device)
    return ApiError{CL_DEVICE_NOT_AVAILABLE, device.error().message};
  commands = std::make_unique<Scheduler>((*device)->queue());
  opened = std::move(*device);
  watchForExit();
  log(LogLevel::Everything, "using " + description.name + " (" + description.driver + ")");
  return {};
}

void Device::prepareForExit() {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (lock && commands)
    commands->prepareForExit();
}

Options Device::compilerOptions() const {
  Options options = optionsFor(description, opened->features());
  opened->describeHost(options.interface);
  return options;
}

} // namespace clast::opencl
