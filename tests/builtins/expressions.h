#pragma once

#include "harness.h"

#include <functional>

namespace clast::tests {

struct Type {
  const char *name;
  unsigned bits;
  bool isSigned;
  bool isFloat = false;
};

inline constexpr Type integerTypes[] = {
    {"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
    {"int", 32, true}, {"uint", 32, false}, {"long", 64, true},  {"ulong", 64, false}};
inline constexpr Type floatTypes[] = {
    {"half", 16, true, true}, {"float", 32, true, true}, {"double", 64, true, true}};

/// The bits of x, y and z.
using Operands = std::array<uint64_t, 3>;

struct Expression {
  Type result;
  /// OpenCL C over x, y and z. A `#` stands for the number of lanes.
  std::string text;
  /// The result's bits, or nothing where OpenCL leaves it open. Any NaN matches any other.
  std::function<std::optional<uint64_t>(const Operands &)> reference;
};

class ExpressionTest : public BuiltinTest {
protected:
  bool has(const Type &type) const;
  /// Evaluates all expressions in one kernel, and compares each lane with the reference.
  void check(const Type &type, unsigned lanes, std::vector<Operands> samples,
             const std::vector<Expression> &expressions) const;
};

/// Integers around each power of two that matters to some type, of both signs, and random ones.
std::vector<Operands> integerSamples();

} // namespace clast::tests
