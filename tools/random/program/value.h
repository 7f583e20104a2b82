#pragma once

#include "program/type.h"

#include <array>

namespace clast::random {

/// An integer, extended by its sign if it has one; the bits of a float; or an address.
using Lane = uint64_t;

/// Holds every value of every integer type.
using Wide = __int128;

/// 0 to 255, or `undefinedByte`.
using Byte = int16_t;
constexpr Byte undefinedByte = -1;

struct Value {
  /// For an array or a record, the first lane is the address that it was loaded from, or 0.
  std::array<Lane, 16> lanes = {};
  /// Only for an array or a record.
  std::vector<Byte> bytes;
};

/// Thrown where the language leaves the result open.
struct Undefined {};

inline void require(bool isDefined) {
  if (!isDefined)
    throw Undefined();
}

Wide toWide(const Type &type, Lane lane);
/// Wraps around.
Lane fromWide(const Type &type, Wide value);
Wide minimumOf(const Type &type);
Wide maximumOf(const Type &type);

double toReal(const Type &type, Lane lane);
/// Rounds to nearest. Requires zero or a normal number, since devices differ on the others.
Lane fromReal(const Type &type, double value);

std::vector<Byte> encode(const Type &type, const Value &value);
/// Requires a number's bytes to be defined, and a float to be zero or normal.
Value decode(const Type &type, const Byte *bytes);

} // namespace clast::random
