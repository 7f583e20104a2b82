#pragma once

#include "format.h"

#include <vector>

namespace ulp {

/// The operands of one call. A function uses those that it needs.
struct Sample {
  Real x = 0;
  Real y = 0;
  Real z = 0;
  int n = 0;
};

/// Every pair of edge values, and then `count` seeded samples.
std::vector<Sample> makeSamples(const Format &format, size_t count, uint64_t seed);

} // namespace ulp
