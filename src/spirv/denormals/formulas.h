#pragma once

#include "spirv/denormals/operation.h"

namespace clast::spirv::denormals {

/// A function that does an operation on scalar doubles, and is right whether or not the device
/// flushes.
struct Helper {
  Operation operation;
  /// For each operand. One that cannot be is not tested.
  std::vector<bool> mayBeDenormal;

  auto operator<=>(const Helper &) const = default;
};

void writeHelper(Builder &module, Id function, const Helper &helper, bool fusesFma);

} // namespace clast::spirv::denormals
