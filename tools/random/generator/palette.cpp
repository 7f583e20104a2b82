#include "generator/palette.h"

#include <cmath>

namespace clast::random {
namespace {

constexpr unsigned largestType = 256;

} // namespace

Palette::Palette(Dice &dice, Types &types, const Dialect &allowed)
    : hasContention(dice.percent(35)),
      dialect{dice.percent(50) && allowed.doubles,
              dice.percent(40) && allowed.genericPointers,
              dice.percent(25) && allowed.programScopeVariables,
              dice.percent(40) && hasContention && allowed.c11Atomics,
              dice.percent(60) && hasContention && allowed.subgroups,
              dice.percent(30) && allowed.keptPointers,
              dice.percent(50) && allowed.pointersBeyondArguments},
      hasGoto(dice.percent(60)), hasIntegerPointers(dice.percent(40)), hasPunning(dice.percent(75)),
      hasFloatChains(dice.percent(30)), mayFuse(dice.percent(hasFloatChains ? 50 : 5)), dice(dice),
      types(types) {
  unsigned vectorChance = dice.among({0U, 25U, 50U});
  for (unsigned count = dice.between(2, 6); count > 0; --count) {
    Type::Kind kind = dice.percent(15)   ? Type::Kind::Float
                      : dice.percent(40) ? Type::Kind::Signed
                                         : Type::Kind::Unsigned;
    unsigned bits = dice.among({8U, 8U, 16U, 32U, 32U, 64U});
    if (kind == Type::Kind::Float)
      bits = dialect.doubles && dice.percent(50) ? 64 : 32;
    numbers.push_back(types.number(kind, bits, dice.percent(vectorChance) ? vectorLength() : 1));
  }
}

const Type *Palette::integer() {
  const Type *type = number();
  return type->isFloat() ? types.withKind(type, Type::Kind::Signed) : type;
}

const Type *Palette::record(unsigned depth) {
  if (!records.empty() && dice.percent(55))
    return dice.among(records);
  std::vector<const Type *> members;
  for (unsigned count = dice.between(1, 4); count > 0; --count)
    members.push_back(plain(depth - 1));
  using enum Types::Layout;
  const Type *type = types.record(
      dice.among({Struct, Struct, PackedStruct, hasPunning ? Union : Struct}), members);
  return type->size > largestType ? number() : records.emplace_back(type);
}

const Type *Palette::recordWith(std::vector<const Type *> members) {
  for (unsigned count = dice.below(3); count > 0; --count) {
    const Type *member = plain(1);
    members.insert(members.begin() + dice.below(members.size() + 1), member);
  }
  return types.record(dice.percent(20) ? Types::Layout::PackedStruct : Types::Layout::Struct,
                      members);
}

const Type *Palette::plainElement(unsigned depth) {
  return depth > 0 && dice.percent(40) ? record(depth) : number();
}

const Type *Palette::plain(unsigned depth) {
  const Type *type = plainElement(depth);
  for (unsigned chance = 35; dice.percent(chance); chance /= 3)
    if (unsigned count = dice.between(1, type->lanes > 1 || !type->isNumber() ? 3 : 8);
        type->size * count <= largestType)
      type = types.array(type, count);
  return type;
}

Lane Palette::integerLane(const Type &type) {
  Wide near = Wide{dice.below(3)} - 1;
  return fromWide(type, dice.choose<Wide>({
                            {4, [&] { return dice.below(16); }},
                            {1, [&] { return -Wide{dice.below(16)}; }},
                            {2, [&] { return (Wide{1} << dice.below(type.bits)) + near; }},
                            {1, [&] { return maximumOf(type) + near; }},
                            {5, [&] { return dice.bits(); }},
                        }));
}

Value Palette::value(const Type &type) {
  Value value;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    if (type.isInteger()) {
      value.lanes[lane] = integerLane(type);
      continue;
    }
    double digits = static_cast<int32_t>(dice.bits()) >> dice.among({0, 20, 28});
    value.lanes[lane] = fromReal(type, std::ldexp(digits, -static_cast<int>(dice.below(12))));
  }
  return value;
}

std::vector<uint8_t> Palette::bytes(unsigned count) {
  std::vector<uint8_t> bytes(count);
  // The last of four is the exponent of a float, and an ordinary one keeps arithmetic defined.
  for (unsigned index = 0; index < count; ++index)
    bytes[index] = index % 4 == 3 ? dice.among({0x3d, 0x40, 0x43, 0xbe, 0xc1}) : dice.bits();
  return bytes;
}

} // namespace clast::random
