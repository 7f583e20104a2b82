#pragma once

#include "runtime/adapter.h"
#include "runtime/kernel.h"

namespace clast::runtime {

/// What the kernel's `intel_reqd_sub_group_size` says; 0 if it has none.
uint32_t requiredSubgroupSize(const clast::Kernel &kernel);

/// The size that it runs with: that one if the device offers it, or else the device's usual one.
uint32_t subgroupSizeOf(const clast::Kernel &kernel, const Adapter &adapter);

/// Fails if the two differ, unless the kernel cannot tell.
Status checkSubgroupSize(const Kernel &kernel);

/// What a pipeline has to ask of its subgroups, for OpenCL's sizes, counts and IDs to be right.
struct SubgroupRequest {
  /// 0 leaves it to the driver, which may take fewer lanes for a kernel with many registers.
  uint32_t size = 0;
  /// Only a work-group of whole subgroups may ask for that.
  bool full = false;
};

SubgroupRequest subgroupRequestOf(const Kernel &kernel, const PipelineKey &key);

} // namespace clast::runtime
