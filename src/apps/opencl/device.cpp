#include "apps/opencl/environment.h"
#include "apps/opencl/platform.h"
#include "apps/opencl/profile.h"
#include "apps/opencl/sharing.h"
#include "clast/compiler.h"
#include "options/workarounds.h"
#include "runtime/declared_formats.h"
#include "support/os/foreign_exit_handlers.h"

#include <algorithm>
#include <set>

namespace clast::opencl {
namespace {

/// Enough to overlap a write, a kernel and a read. Each costs time when the device is opened.
constexpr uint32_t maxLanes = 4;

Options optionsFor(const runtime::Adapter &adapter, const DeviceFeatures &features) {
  Options options;
  options.target = adapter.target;
  options.arch = Arch::Spir64;
  options.device = features;
  runtime::addDeclaredFormatFeatures(options.device);
  // As on other drivers. OpenCL leaves this name to programs.
  options.language.undefines = {"VULKAN"};
  for (const std::string &extension : extensionsPastLimits(adapter))
    options.language.undefines.push_back(extension);
  if (!hasFullProfile(adapter))
    options.language.defines = {"__EMBEDDED_PROFILE__", "cles_khr_int64",
                                "cles_khr_2d_image_array_writes"};
  options.language.currentDate = true;
  // No OpenCL call makes one.
  options.device.multisampledImages = false;
  // An argument may be a pointer of any alignment, into a buffer of any size. A CPU device has only
  // small buffers and takes any alignment, so it keeps its descriptors and their bounds checks.
  options.interface.physicalStorageBuffers = adapter.hasPointers() && !adapter.isCpu();
  options.interface.interiorPointers = adapter.hasPointers() && adapter.isCpu();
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
  // A user who defines cl_khr_subgroups for every build gets it reported too.
  if (Result<Options> forAll = parseOptions(environment().buildOptions, options))
    options.language.defines = forAll->language.defines;
  options.language.standard = Standard::CL3_0;
  std::vector<std::string> compiled = supportedFeatures(options);
  std::set<std::string> names(compiled.begin(), compiled.end());
  names.insert({"cl_khr_create_command_queue", "cl_khr_device_uuid", "cl_khr_extended_versioning",
                "cl_khr_icd", "cl_khr_il_program", "cl_khr_spirv_linkonce_odr",
                "cl_khr_spirv_queries", "cl_khr_spirv_no_integer_wrap_decoration",
                "cl_khr_suggested_local_work_size", "cl_ext_cxx_for_opencl",
                "cl_khr_command_buffer", "cl_khr_command_buffer_mutable_dispatch"});
  for (std::string &extension : sharingExtensions(adapter))
    names.insert(std::move(extension));
  if (adapter.pciAddress)
    names.insert("cl_khr_pci_bus_info");
  // With this, DPC++ leaves a failed assertion to the driver.
  names.insert("cl_intel_devicelib_assert");
  // Kernels get no macro for it, as they take that for a sign of Intel's sizes.
  if (names.contains("__opencl_c_subgroups"))
    names.insert("cl_intel_required_subgroup_size");
  if (adapter.hasPointers())
    names.insert({"cl_ext_buffer_device_address", "cl_intel_unified_shared_memory"});
  if (!hasFullProfile(adapter))
    names.insert({"cles_khr_int64", "cles_khr_2d_image_array_writes"});
  for (const std::string &extension : extensionsPastLimits(adapter))
    names.erase(extension);
  return {names.begin(), names.end()};
}

} // namespace

Device::Device(Platform &platform, const runtime::Instance &instance,
               const runtime::Adapter &adapter)
    : owner(platform), instance(instance), description(adapter),
      featureNames(listFeatures(adapter)) {}

bool Device::has(std::string_view feature) const {
  return std::ranges::binary_search(featureNames, feature, std::less());
}

cl_version Device::version() const {
  // Of all that OpenCL 3.1 requires, only subgroups depend on the device.
  return has("cl_khr_subgroup_shuffle_relative") ? openCL31 : openCL30;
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
  const bool staged = environment().stageTransfers;
  const uint32_t lanes = staged ? maxLanes : std::min(maxLanes, description.queuesInFamily);
  auto device =
      runtime::Device::open(instance, description,
                            {.stageTransfers = staged,
                             .queueCount = lanes,
                             .holdClock = target::applies(description.workarounds, "hold-clock")});
  if (!device)
    return ApiError{CL_DEVICE_NOT_AVAILABLE, device.error().message};
  commands = std::make_unique<Scheduler>();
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
