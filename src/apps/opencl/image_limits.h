#pragma once

#include "runtime/adapter.h"

#include <algorithm>

namespace clast::opencl {

/// The largest images of a device, as it reports them and as they are enforced.
struct ImageLimits {
  explicit ImageLimits(const runtime::Adapter &adapter) {
    const VkPhysicalDeviceLimits &limits = adapter.limits();
    size2D = std::min(limits.maxImageDimension1D, limits.maxImageDimension2D);
    size3D = limits.maxImageDimension3D;
    layers = limits.maxImageArrayLayers;
    bufferTexels = std::min<uint64_t>(limits.maxTexelBufferElements, adapter.maxBufferSize / 16);
  }

  size_t size2D = 0;
  size_t size3D = 0;
  size_t layers = 0;
  size_t bufferTexels = 0;
};

} // namespace clast::opencl
