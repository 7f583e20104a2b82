#pragma once

#include "generator/dice.h"
#include "generator/generator.h"

namespace clast::random {

/// The types and constants of one program. Each program draws on a few types only, so that values
/// of one type meet often, and so that some programs lack what others are full of.
class Palette {
public:
  Palette(Dice &dice, Types &types, const Dialect &allowed);

  const Type *number() { return dice.among(numbers); }
  const Type *integer();
  /// A number or a record, without pointers.
  const Type *plainElement(unsigned depth);
  /// The same, or an array.
  const Type *plain(unsigned depth);
  /// A record with these members among others.
  const Type *recordWith(std::vector<const Type *> members);
  unsigned vectorLength() { return dice.among({2U, 2U, 3U, 3U, 4U, 4U, 4U, 8U, 16U}); }

  Value value(const Type &type);
  std::vector<uint8_t> bytes(unsigned count);

  /// Whether this program has a family of constructs at all.
  bool hasContention;
  Dialect dialect;
  bool hasGoto;
  bool hasIntegerPointers;
  bool hasPunning;
  bool hasFloatChains;
  /// As in Program.
  bool mayFuse;

private:
  Lane integerLane(const Type &type);
  const Type *record(unsigned depth);

  Dice &dice;
  Types &types;
  std::vector<const Type *> numbers;
  std::vector<const Type *> records;
};

} // namespace clast::random
