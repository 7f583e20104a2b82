#include "apps/opencl/process.h"

#include "apps/opencl/environment.h"
#include "apps/opencl/platform.h"
#include "support/os/exit_gate.h"
#include "support/os/fork_handlers.h"

#include <atomic>
#include <cstdlib>

namespace clast::opencl {
namespace {

std::atomic<bool> exiting = false;
std::atomic<bool> hasDevice = false;
std::atomic<bool> forked = false;
std::atomic<bool> vulkanIsGone = false;

void onExit() {
  exiting = true;
  os::closeExitGate([](os::ExitDeadline deadline, bool interrupted) {
    if (hasDevice && !forked && !vulkanIsGone)
      Platform::get()->prepareForExit(deadline, !interrupted);
  });
}

/// Runs just before the static objects that the Vulkan driver made at its start are destroyed.
void beforeVulkanEnds() {
  onExit();
  os::endCompiling();
}

} // namespace

void watchProcess() {
  os::runFirstAtExit(onExit);
  os::addForkHandlers([] { handles::mutex().lock(); }, [] { handles::mutex().unlock(); },
                      [] {
                        handles::mutex().unlock();
                        os::forgetOtherThreads();
                        forked = hasDevice.load();
                      });
}

void noteVulkanLoaded() { std::atexit(beforeVulkanEnds); }
void noteDeviceOpening() { hasDevice = true; }

void endCallsAtExit() {
  std::atexit([] {
    beforeVulkanEnds();
    vulkanIsGone = true;
  });
}

bool isProcessExiting() { return exiting; }
bool isForkedChild() { return forked; }

std::optional<ApiError> answerInsteadOfCall(CallKind kind) {
  if (forked && kind == CallKind::Reference)
    return ApiError{CL_SUCCESS};
  if (forked && kind != CallKind::Query) {
    constexpr const char *cause = "this process was forked after its parent opened a device, so it "
                                  "cannot use OpenCL; fork earlier, or call exec";
    static std::atomic<bool> wasSaid = false;
    if (!wasSaid.exchange(true))
      log(LogLevel::Warnings, cause);
    return ApiError{CL_OUT_OF_RESOURCES, cause};
  }
  if ((kind == CallKind::Compile && !os::mayCompile()) ||
      (vulkanIsGone && kind != CallKind::Query && kind != CallKind::Reference))
    return ApiError{CL_OUT_OF_RESOURCES, "the process is exiting"};
  return std::nullopt;
}

} // namespace clast::opencl
