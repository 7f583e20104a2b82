#pragma once

#include "spirv/denormals/operation.h"

#include <unordered_map>

namespace clast::spirv::denormals {

/// Learns how close to zero a module's doubles can come, to find the operations that no denormal
/// can affect. Of a value that it has not been shown, it knows nothing.
class Magnitudes {
public:
  /// Takes an instruction whose result is a double or a vector of them.
  void learn(const Instruction &instruction);
  /// Takes one that `classify` knows, and tells whether a device that flushes gets it right.
  bool learnIsSafe(const Use &use, Id result);

  bool mayBeDenormal(Id value) const;

private:
  struct Facts {
    /// Unless the value is zero, its magnitude is at least 2 to this power.
    int least = -1074;
    /// A constant, or a choice among constants, that is neither zero nor far from 1.
    bool isCoefficient = false;
    /// A value in which this one is a polynomial with such coefficients, or 0.
    Id variable = 0;
  };

  Facts factsOf(Id value) const;
  Facts commonTo(Operands values) const;
  bool isModerateIfDenormal(Id value, Id denormal) const;
  bool learnSum(Operands terms, Facts &sum) const;
  bool learnMultiplyAdd(Operands operands, Facts &sum) const;

  std::unordered_map<Id, Facts> known;
};

} // namespace clast::spirv::denormals
