#pragma once

#include <cstddef>
#include <cstdint>

namespace ulp {

/// Holds every value of each format exactly, with at least 11 bits to spare.
using Real = long double;

/// One of OpenCL C's floating-point types.
struct Format {
  const char *name;
  const char *extension;
  size_t bytes;
  int precision;
  int maxExponent;

  int minExponent() const { return 1 - maxExponent; }
  Real decode(uint64_t bits) const;
  /// Rounds to nearest even.
  uint64_t encode(Real value) const;
  Real round(Real value) const { return decode(encode(value)); }
  /// Whether a value lies between zero and the smallest normal number.
  bool isTiny(Real value) const;
  /// The distance of a result from the exact value, in ulps. Infinite for a wrong NaN or infinity.
  double error(Real result, Real exact) const;
};

inline constexpr Format formats[] = {
    {"half", "cl_khr_fp16", 2, 11, 15},
    {"float", "", 4, 24, 127},
    {"double", "cl_khr_fp64", 8, 53, 1023},
};

} // namespace ulp
