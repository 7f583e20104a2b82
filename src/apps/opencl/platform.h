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

  /// The extensions and OpenCL C features, sorted.
  const std::vector<std::string> &features() const { return featureNames; }
  bool has(std::string_view feature) const;
  /// Of OpenCL.
  cl_version version() const;

  /// Whether commands work on the memory that is given with CL_MEM_USE_HOST_PTR, mapped or not.
  bool sharesHostMemory() const;

  Status open();
  /// Lets work that is in flight end before the process does.
  void prepareForExit(os::ExitDeadline deadline, bool mayFlush);

  // These need an open device.
  runtime::Device &runtime() const { return *opened; }
  /// For the contexts that have this device alone.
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

using Devices = std::vector<Device *>;

/// The one platform. It lives as long as the process.
class Platform : public Object<Platform, _cl_platform_id, CL_INVALID_PLATFORM> {
public:
  /// Null if there is no device.
  static Platform *get();

  void add(const runtime::Instance &instance, const runtime::Adapter &adapter);
  /// The best first.
  const Devices &devices() const { return all; }
  /// The highest of theirs.
  cl_version version() const;
  /// Those that an application gets when it asks for `wanted`; at least one.
  Checked<Devices> devicesOfType(cl_device_type wanted) const;

  void prepareForExit(os::ExitDeadline deadline, bool mayFlush);

  /// For all contexts of several devices, so that no two threads take devices in opposite orders.
  Scheduler scheduler;

private:
  Devices all;
};

/// Extensions or features, each with `usual` unless it has a version of its own.
Info withVersions(const std::vector<std::string> &names, cl_version usual);
cl_name_version nameAndVersion(std::string_view name, cl_version version);

constexpr cl_version openCL30 = CL_MAKE_VERSION(3, 0, 0);
constexpr cl_version openCL31 = CL_MAKE_VERSION(3, 1, 0);

/// OpenCL's version and Clast's, as platforms and devices report them.
std::string versionText(cl_version ofOpenCL);

} // namespace clast::opencl
