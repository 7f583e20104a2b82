#pragma once

#include "program/program.h"

namespace clast::random {

/// The optional parts of OpenCL C that a kernel may use.
struct Dialect {
  bool doubles = true;
  bool genericPointers = true;
  bool programScopeVariables = true;
  bool c11Atomics = true;
  /// With votes, ballots, shuffles and non-uniform arithmetic.
  bool subgroups = true;
  /// A global pointer that one launch stores is still good in the next.
  bool keptPointers = true;
  /// Even if its buffer is no argument of that launch.
  bool pointersBeyondArguments = true;
};

/// One or two kernels with their arguments, the same for the same inputs on every machine. It is
/// free of data races, misaligned accesses and accesses out of bounds by construction. Whatever
/// else the interpreter finds undefined is cut out. `size` is about the number of statements.
Program generate(uint64_t seed, const Dialect &dialect, unsigned size);

} // namespace clast::random
