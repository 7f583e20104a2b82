#pragma once

#include <llvm/ADT/APInt.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clast::test {

using llvm::APInt;

struct Operands {
  APInt a, b, c;
};

struct Operation {
  /// Instructions that calculate `%r` from `%a`, `%b` and `%c`, all of type `$T`. `$B` is the type
  /// of their comparison, and `$f16`, `$f32`, `$f64` and `$i7` are types with as many lanes.
  std::string code;
  /// Gives nothing where the result is undefined.
  std::function<std::optional<APInt>(const Operands &)> reference;
};

using Operations = std::vector<Operation>;

Operations integerOperations(unsigned bits, unsigned lanes);
std::vector<APInt> integerEdges(unsigned bits);

/// On the bits of a half, a float or a double.
Operations floatOperations(unsigned bits);
std::vector<APInt> floatEdges(unsigned bits);

} // namespace clast::test
