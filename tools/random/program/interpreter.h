#pragma once

#include "program/program.h"

#include <variant>

namespace clast::random {

/// For each argument, the bytes that a Buffer must end with; nothing for the other kinds.
using Expectation = std::vector<std::vector<Byte>>;

/// Where a program did something undefined, or ran for too long.
struct Fault {
  const Statement *statement = nullptr;
  /// The number in that statement that has no value, or null.
  const Expression *expression = nullptr;
};

/// Runs the kernel. This is the reference, and shares no code with any compiler.
std::variant<Expectation, Fault> interpret(const Program &program);

} // namespace clast::random
