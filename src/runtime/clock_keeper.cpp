#include "runtime/clock_keeper.h"

#include "runtime/instance.h"
#include "support/os/blocked_signals.h"
#include "support/os/channel.h"
#include "support/os/child_process.h"
#include "support/os/this_process.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <system_error>

namespace clast::runtime {
namespace {

constexpr const char *helperArgument = "--clast-hold-clock";
constexpr std::string_view opened = "opened", notOpened = "not opened";
/// After this many helpers have failed, kernels run at whatever clock the GPU chooses.
constexpr unsigned mostFailures = 3;

std::string uuidOf(const Adapter &adapter) {
  return {adapter.deviceUuid.begin(), adapter.deviceUuid.end()};
}

/// Making a queue that only copies interrupts running kernels least.
uint32_t plainestQueueFamily(const InstanceFunctions &vk, const Adapter &adapter) {
  const std::vector<VkQueueFamilyProperties> families = queueFamiliesOf(vk, adapter);
  auto abilities = [](const auto &family) { return std::popcount(family.queueFlags); };
  return std::ranges::min_element(families, {}, abilities) - families.begin();
}

/// It fails while the GPU's memory is full.
bool openSpareDevice(const InstanceFunctions &vk, const Adapter &adapter) {
  const float priority = 0;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = plainestQueueFamily(vk, adapter),
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
  VkDevice spare = VK_NULL_HANDLE;
  if (vk.CreateDevice(adapter.handle, &info, nullptr, &spare) != VK_SUCCESS)
    return false;
  loadFunctions(vk.GetDeviceProcAddr, spare).DestroyDevice(spare, nullptr);
  return true;
}

} // namespace

ClockKeeper::ClockKeeper(const Adapter &adapter, Pace pace)
    : deviceUuid(uuidOf(adapter)), pace(pace) {
  const os::BlockedSignals blocked;
  try {
    thread = std::thread(&ClockKeeper::run, this);
  } catch (const std::system_error &) {
    return; // That only costs speed.
  }
}

ClockKeeper::~ClockKeeper() {
  {
    std::lock_guard lock(mutex);
    stopping = true;
  }
  changed.notify_one();
  if (thread.joinable())
    thread.join();
}

void ClockKeeper::wake() {
  std::lock_guard lock(mutex);
  wasUsed = true;
  changed.notify_one();
}

void ClockKeeper::run() try {
  // A short program never needs the helper.
  awaitPeriod();
  for (unsigned failures = 0; failures < mostFailures && awaitUse();)
    failures += !renewWhileInUse();
} catch (const std::exception &) {
  return; // That only costs speed.
}

bool ClockKeeper::awaitPeriod() {
  std::unique_lock lock(mutex);
  return !changed.wait_for(lock, pace.period, [&] { return stopping; });
}

bool ClockKeeper::awaitUse() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return stopping || wasUsed; });
  return !stopping;
}

bool ClockKeeper::renewWhileInUse() {
  os::ChildProcess helper;
  // One that has not started gives no answer.
  helper.startOwnImageAsOrphan(helperArgument);
  unsigned idlePeriods = 0;
  do {
    idlePeriods = wasUsed.exchange(false) ? 0 : idlePeriods + 1;
    os::sendMessage(helper.socket(), deviceUuid);
    const std::string answer = os::receiveMessage(helper.socket());
    if (answer.empty())
      return false;
    renewalCount += answer == opened;
  } while (awaitPeriod() && idlePeriods < pace.idlePeriods);
  return true;
}

void ClockKeeper::serveIfAsked(int argc, char **argv) {
  if (argc != 2 || std::string_view(argv[1]) != helperArgument)
    return;
  // Detaching makes a process die with its parent, so it has to be an orphan first. It is by the
  // first request.
  std::string uuid = os::receiveMessage(os::inheritedSocket);
  os::detachFromApplication(os::inheritedSocket);
  const auto instance = Instance::create();
  if (!instance)
    std::_Exit(EXIT_FAILURE);
  const std::vector<Adapter> &adapters = (*instance)->adapters();
  const auto adapter = std::ranges::find(adapters, uuid, uuidOf);
  while (adapter != adapters.end() && !uuid.empty()) {
    os::sendMessage(os::inheritedSocket,
                    openSpareDevice((*instance)->functions(), *adapter) ? opened : notOpened);
    uuid = os::receiveMessage(os::inheritedSocket);
  }
  std::_Exit(EXIT_SUCCESS);
}

} // namespace clast::runtime
