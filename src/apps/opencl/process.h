#pragma once

#include "apps/opencl/status.h"

#include <optional>
#include <string_view>

/// How the driver lives through the application's `exit` and `fork`.
namespace clast::opencl {

/// Before Vulkan is loaded, once it is, and before a device is opened.
void watchProcess();
void noteVulkanLoaded();
void noteDeviceOpening();
/// Makes calls fail once the exit reaches the handlers that the Vulkan driver has registered.
void endCallsAtExit();

/// Once the process has begun to exit, the Vulkan driver may be gone, so nothing is destroyed.
bool isProcessExiting();
/// The process was forked from one with an open device, whose threads it lacks.
bool isForkedChild();

/// What an entry point needs of the process.
enum class CallKind {
  /// Describes a platform or a device.
  Query,
  /// Retains, releases or frees.
  Reference,
  /// Opens a device or builds a program.
  Compile,
  Other,
};

constexpr CallKind kindOfCall(std::string_view name) {
  if (name.starts_with("clGetPlatform") || name == "clGetDeviceIDs" || name == "clGetDeviceInfo")
    return CallKind::Query;
  if (name.starts_with("clRetain") || name.starts_with("clRelease") || name == "clSVMFree" ||
      name.ends_with("FreeINTEL"))
    return CallKind::Reference;
  if (name.starts_with("clCreateContext") || name == "clBuildProgram" ||
      name == "clCompileProgram" || name == "clLinkProgram")
    return CallKind::Compile;
  return CallKind::Other;
}

/// Nothing if the call can be made. Otherwise what it returns instead.
std::optional<ApiError> answerInsteadOfCall(CallKind kind);

} // namespace clast::opencl
