#pragma once

#include "apps/opencl/object.h"
#include "apps/opencl/scheduler.h"
#include "options/forward.h"
#include "runtime/device.h"

#include <atomic>
#include <optional>
#include <span>

namespace clast::opencl {

class Platform;

/// A Vulkan device, which is opened when something first needs more than its description.
class Device : public Object<Device, _cl_device_id, CL_INVALID_DEVICE> {
public:
  Device(Platform &platform, const runtime::Instance &instance, const runtime::Adapter &adapter);

  Platform &platform() const { return owner; }
  const runtime::Adapter &adapter() const { return description; }
  cl_device_type type() const {
    return adapter().isCpu() ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  }
  /// Whether an application that asks for `wanted` gets this device.
  Status matches(cl_device_type wanted) const;

  /// The extensions and OpenCL C features, sorted.
  const std::vector<std::string> &features() const { return featureNames; }
  bool has(std::string_view feature) const;

  /// Whether commands work on the memory that is given with CL_MEM_USE_HOST_PTR, mapped or not.
  bool sharesHostMemory() const;

  Status open();
  /// Lets work that is in flight end before the process does.
  void prepareForExit(os::ExitDeadline deadline, bool mayFlush);

  // These need an open device.
  runtime::Device &runtime() const { return *opened; }
  Scheduler &scheduler() const { return *commands; }
  /// What a program is compiled with, before the application's options.
  Options compilerOptions() const;

private:
  Platform &owner;
  const runtime::Instance &instance;
  const runtime::Adapter &description;
  std::vector<std::string> featureNames;
  std::mutex mutex;
  std::atomic<bool> isOpen = false;
  std::unique_ptr<runtime::Device> opened;
  std::unique_ptr<Scheduler> commands;
};

/// Each device has a platform of its own, since Vulkan devices share no memory or events.
class Platform : public Object<Platform, _cl_platform_id, CL_INVALID_PLATFORM> {
public:
  /// The best first. They live as long as the process.
  static std::span<const std::shared_ptr<Platform>> all();

  Platform(const runtime::Instance &instance, const runtime::Adapter &adapter);
  Device &device() const { return *onlyDevice; }

private:
  std::shared_ptr<Device> onlyDevice;
};

cl_name_version nameAndVersion(std::string_view name, cl_version version);

/// "OpenCL 3.0" and Clast's version, as platforms and devices report it.
std::string versionText();

constexpr cl_version openCLVersion = CL_MAKE_VERSION(3, 0, 0);

} // namespace clast::opencl
