#pragma once

#include "clast/result.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clast::cli {

/// Holds any value of any scalar type exactly.
using Number = long double;

struct ScalarType {
  /// The letters are NumPy's.
  enum Kind : char { Signed = 'i', Unsigned = 'u', Float = 'f' };

  Kind kind = Float;
  uint32_t size = 4;

  bool operator==(const ScalarType &) const = default;
  /// As OpenCL C names it; empty if it has no such type.
  std::string_view name() const;
  Number highest() const;
  /// A floating-point type takes any value that it does not round to an infinity.
  bool holds(Number value) const;
  /// What becomes of a value that it holds.
  Number round(Number value) const;
};

constexpr ScalarType ucharType = {ScalarType::Unsigned, 1};
constexpr ScalarType ushortType = {ScalarType::Unsigned, 2};

/// A scalar or vector type of OpenCL C.
struct ElementType {
  ScalarType scalar;
  uint32_t lanes = 1;

  uint32_t storedLanes() const { return lanes == 3 ? 4 : lanes; }
  uint32_t size() const { return storedLanes() * scalar.size; }
  std::string name() const;
};

/// Reads a name such as `uchar4`, or the way that Clang spells it out.
std::optional<ElementType> parseElementType(std::string_view name);

/// Numbers in row-major order and in the host's byte order.
struct Array {
  /// Refuses a shape that no device has the memory for.
  static Result<Array> zeros(ScalarType type, std::vector<size_t> shape);

  size_t count() const { return bytes.size() / type.size; }
  Number at(size_t index) const;
  void set(size_t index, Number value);

  ScalarType type;
  std::vector<size_t> shape;
  std::vector<uint8_t> bytes;
};

/// The bytes that an array of that shape takes.
Result<size_t> sizeInBytes(ScalarType type, const std::vector<size_t> &shape);

/// Multiplies each value by `times` and divides it by `over`. Fails if the type does not hold one.
Result<Array> convert(const Array &array, ScalarType type, Number times = 1, Number over = 1);

/// Cuts the last axis to `length`, or extends it with `padding`.
Result<Array> resizeLastAxis(const Array &array, size_t length, Number padding = 0);

/// The shortest text that reads back as the same value of the type.
std::string formatNumber(Number value, ScalarType type);

} // namespace clast::cli
