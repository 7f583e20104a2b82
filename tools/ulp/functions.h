#pragma once

#include "samples.h"

#include <array>
#include <span>

namespace ulp {

struct Function {
  const char *name;
  /// OpenCL C, over the sample's x, y, z and n and two spare variables: t of their type, and int i.
  const char *expression;
  /// OpenCL's bounds in ulps, in the order of `formats`. 0 asks for the correctly rounded result.
  std::array<double, 3> bounds;
  Real (*reference)(const Sample &, const Format &);
  /// Whether OpenCL leaves the sign of a zero result open.
  bool anyZero = false;
};

std::span<const Function> functions();

} // namespace ulp
