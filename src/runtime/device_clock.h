#pragma once

#include <cstdint>
#include <span>

namespace clast::runtime {

class Device;

/// Converts a device's timestamps to `hostTime`.
class DeviceClock {
public:
  explicit DeviceClock(const Device &device) : device(device) {}

  /// Converts the timestamps of one batch in place, keeping the distances between them. They were
  /// taken after `earliest`, which stands in for the first if the clocks cannot be compared.
  void toHostTime(std::span<uint64_t> stamps, uint64_t earliest);

private:
  bool calibrate();
  int64_t nanosecondsBetween(uint64_t fromTicks, uint64_t toTicks) const;

  const Device &device;
  /// One moment on both clocks.
  uint64_t referenceTicks = 0;
  uint64_t referenceTime = 0;
};

} // namespace clast::runtime
