#pragma once

#include "program/program.h"

namespace clast::random {

/// A function as a flat list, in which a work-item can jump anywhere and stop at a barrier.
struct Step {
  enum class Kind { Evaluate, Declare, Call, Return, Barrier, Jump, JumpIfZero, JumpIfEqual };

  Kind kind;
  const Statement *statement = nullptr;
  const Expression *expression = nullptr;
  size_t destination = 0;
  /// For JumpIfEqual.
  Lane value = 0;
};

/// The destination of a goto whose label is gone.
constexpr size_t nowhere = SIZE_MAX;

/// The last step is a Return without a statement.
std::vector<Step> flatten(const Block &body);

} // namespace clast::random
