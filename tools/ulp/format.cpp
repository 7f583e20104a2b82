#include "format.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ulp {

static_assert(std::numeric_limits<Real>::digits >= 64, "the reference needs a wide long double");

Real Format::decode(uint64_t bits) const {
  if (bytes == 2)
    return cl_half_to_float(static_cast<cl_half>(bits));
  return bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                    : std::bit_cast<double>(bits);
}

uint64_t Format::encode(Real value) const {
  if (bytes == 2)
    return cl_half_from_double(static_cast<double>(value), CL_HALF_RTE);
  return bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                    : std::bit_cast<uint64_t>(static_cast<double>(value));
}

bool Format::isTiny(Real value) const { return value != 0 && std::ilogb(value) < minExponent(); }

double Format::error(Real result, Real exact) const {
  if (result == exact || (std::isnan(result) && std::isnan(exact)))
    return 0;
  if (std::isnan(result) || !std::isfinite(exact))
    return INFINITY;
  if (std::isinf(result)) {
    if (round(exact) == result)
      return 0;
    result = std::copysign(std::ldexp(Real(1), maxExponent + 1), result);
  }
  const int exponent = std::clamp(std::ilogb(exact), minExponent(), maxExponent);
  return static_cast<double>(std::ldexp(std::fabs(result - exact), precision - 1 - exponent));
}

} // namespace ulp
