#pragma once

#include "program/interpreter.h"

namespace clast::random {

/// Shrinks a program for as long as the interpreter finds it defined and `stillFails` says so.
/// No step can bring in a data race or an access out of bounds.
Program reduce(Program program,
               const std::function<bool(const Program &, const Expectation &)> &stillFails);

} // namespace clast::random
