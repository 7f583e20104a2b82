#pragma once

#include "trial.h"

#include <chrono>
#include <span>

namespace bench {

class HostTrial;

/// Something that an application does around its kernels.
struct HostCost {
  const char *name;
  /// How often it is done on a GPU.
  size_t steps;
  void (*step)(HostTrial &trial, size_t index);
  std::chrono::seconds idleBefore{};
};

std::span<const HostCost> hostCosts();

/// The microseconds for one step, on the host's clock. Fails unless every launch had its effect.
double measureHostCost(const HostCost &cost, const Driver &driver, const Settings &settings);

} // namespace bench
