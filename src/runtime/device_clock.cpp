#include "runtime/device_clock.h"

#include "runtime/queue.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace clast::runtime {

uint64_t hostTime() {
  // This is CLOCK_MONOTONIC, which Vulkan calibrates against.
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool DeviceClock::calibrate() {
  // Two crystals drift apart by well under a microsecond in this time.
  constexpr uint64_t lifetime = 5'000'000;
  if (!device.adapter().calibratedTimestamps)
    return false;
  if (hostTime() - referenceTime < lifetime)
    return true;
  constexpr auto type = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT;
  VkCalibratedTimestampInfoEXT clocks[] = {{type, nullptr, VK_TIME_DOMAIN_DEVICE_EXT},
                                           {type, nullptr, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT}};
  uint64_t values[2];
  uint64_t deviation = 0;
  if (device.vk().GetCalibratedTimestampsEXT(device.handle(), 2, clocks, values, &deviation) !=
      VK_SUCCESS)
    return false;
  referenceTicks = values[0];
  referenceTime = values[1];
  return true;
}

int64_t DeviceClock::nanosecondsBetween(uint64_t fromTicks, uint64_t toTicks) const {
  unsigned unusedBits = 64 - device.adapter().timestampBits;
  int64_t ticks = static_cast<int64_t>((toTicks - fromTicks) << unusedBits) >> unusedBits;
  return std::llround(double(ticks) * device.adapter().limits().timestampPeriod);
}

void DeviceClock::toHostTime(std::span<uint64_t> stamps, uint64_t earliest) {
  uint64_t firstTicks = stamps.front();
  uint64_t first = earliest;
  if (calibrate()) {
    uint64_t latest = hostTime() - nanosecondsBetween(firstTicks, stamps.back());
    uint64_t measured = referenceTime + nanosecondsBetween(referenceTicks, firstTicks);
    first = std::max(earliest, std::min(measured, latest));
  }
  for (uint64_t &stamp : stamps)
    stamp = first + std::max<int64_t>(nanosecondsBetween(firstTicks, stamp), 0);
}

} // namespace clast::runtime
