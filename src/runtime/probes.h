#pragma once

#include "clast/device.h"
#include "runtime/device.h"

namespace clast::runtime {

struct ProbeResults {
  DeviceFeatures features;
  uint32_t loopCap = 0;
  bool emulatesDoubleDenormals = false;
};

/// Finds out what Vulkan does not report by running small shaders, once for each driver: the
/// answers are kept in the device's disk cache.
Outcome<ProbeResults> probe(Device &device);

} // namespace clast::runtime
