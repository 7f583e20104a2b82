#pragma once

#include "program/interpreter.h"

namespace clast::random {

/// Calls with different numbers in `job` may run at the same time.
using FailureTest = std::function<bool(size_t job, const Program &, const Expectation &)>;

/// Shrinks a program for as long as the interpreter finds it defined and `stillFails` says so.
/// No step can bring in a data race or an access out of bounds. It tries `jobs` steps at once,
/// with the same result as one by one.
Program reduce(Program program, size_t jobs, const FailureTest &stillFails);

} // namespace clast::random
