#include "runtime/launch_faults.h"

#include "options/workaround_table.h"
#include "runtime/device.h"
#include "runtime/launch_checks.h"

namespace clast::runtime {
namespace {

/// The first fault may be the cause of the others.
std::string explain(uint32_t status, const Kernel &kernel, const LaunchChecks *checks) {
  const Module &module = kernel.module();
  auto has = [status](LaunchFault fault) { return (status & static_cast<uint32_t>(fault)) != 0; };
  const Device &device = module.device();
  if (has(LaunchFault::CutLoop))
    return "was cut short: " + device.adapter().driver + " ends a work-item's loops after " +
           std::to_string(device.loopCap()) + " trips in all. " +
           std::string(target::table::releaseWithoutLoopCap) +
           " and later versions have no such cap";
  if (has(LaunchFault::FailedCheck) && checks) {
    std::string text = "failed its checks:\n" + describeBugs(*checks, kernel);
    text.pop_back();
    return text;
  }
  if (has(LaunchFault::UnfitMatrix))
    return "needs whole subgroups of " + std::to_string(device.adapter().subgroupSize) +
           " for its matrices, and addresses and strides that are multiples of 16 bytes or of a "
           "shorter row";
  if (has(LaunchFault::StrayAccess))
    return "used a pointer that leads to none of the launch's buffers";
  if (has(LaunchFault::StrayCall))
    return "called through a pointer that leads to no function, or to one that is running already: "
           "Vulkan has no recursion";
  if (has(LaunchFault::Trap))
    return "stopped at a trap or a failed assertion";
  return "printed more than fits in the " +
         std::to_string(module.reflection().printfBuffer.value_or(PrintfBuffer()).size) +
         " bytes of -printf-buffer-size, and the rest is lost";
}

} // namespace

LaunchFaults::LaunchFaults(uint32_t status, const Kernel &kernel, const LaunchChecks *checks)
    : message("kernel '" + kernel.name() + "' " + explain(status, kernel, checks)),
      spoilResults(status != static_cast<uint32_t>(LaunchFault::LostPrintf)) {}

} // namespace clast::runtime
