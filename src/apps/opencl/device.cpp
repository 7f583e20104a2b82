#include "apps/opencl/environment.h"
#include "apps/opencl/platform.h"
#include "clast/compiler.h"
#include "options/workarounds.h"
#include "support/os/foreign_exit_handlers.h"

#include <algorithm>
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
  options.interface.physicalStorageBuffers =
      target::applies(adapter.workarounds, "prefer-device-addresses") &&
      adapter.hasDeviceAddresses();
  options.interface.bufferAddresses =
      adapter.hasDeviceAddresses() ? BufferAddresses::Device : BufferAddresses::Numbers;
  options.interface.globalOffset = GlobalOffset::PushConstant;
  options.interface.moduleConstantsInStorageBuffer = true;

  options.interface.flatImages = true;
  // A push constant is cheaper than a query, which also has to guess the type of an unread image.
  options.interface.imageQueries = ImageQueries::Implicit;
  options.workarounds = adapter.workarounds;
  options.spirv.validate = environment().validate;
  return options;
}

std::vector<std::string> listFeatures(const runtime::Adapter &adapter) {
  Options options = optionsFor(adapter, *adapter.features);
  options.language.standard = Standard::CL3_0;
  std::vector<std::string> compiled = supportedFeatures(options);
  std::set<std::string> names(compiled.begin(), compiled.end());
  names.insert({"cl_khr_create_command_queue", "cl_khr_device_uuid", "cl_khr_extended_versioning",
                "cl_khr_icd", "cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_suggested_local_work_size",
                "cl_ext_cxx_for_opencl"});
  return {names.begin(), names.end()};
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

bool Device::sharesHostMemory() const {
  return description.usesHostMemory() && description.hostPageSize != 0 &&
         !environment().stageTransfers;
}

Status Device::open() {
  if (isOpen)
    return {};
  CLAST_REQUIRE(!answerInsteadOfCall(CallKind::Compile), CL_DEVICE_NOT_AVAILABLE);
  noteDeviceOpening();
  std::lock_guard lock(mutex);
  if (isOpen)
    return {};
  os::ForeignExitHandlers ofVulkan;
  auto device = runtime::Device::open(instance, description,
                                      {.stageTransfers = environment().stageTransfers});
  if (!device)
    return ApiError{CL_DEVICE_NOT_AVAILABLE, device.error().message};
  commands = std::make_unique<Scheduler>((*device)->queue());
  opened = std::move(*device);
  isOpen = true;
  if (target::applies(description.workarounds, "end-calls-at-exit"))
    endCallsAtExit();
  if (target::applies(description.workarounds, "end-children-early"))
    os::endChildrenBeforeOlderHandlers();
  os::renewExitHandler();
  log(LogLevel::Everything, "using " + description.name + " (" + description.driver + ")");
  return {};
}

void Device::prepareForExit(os::ExitDeadline deadline, bool mayFlush) {
  if (isOpen)
    commands->prepareForExit(deadline, mayFlush);
}

Options Device::compilerOptions() const {
  Options options = optionsFor(description, opened->features());
  opened->describeHost(options.interface);
  return options;
}

} // namespace clast::opencl
