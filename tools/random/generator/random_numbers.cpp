#include "generator/scope.h"

#include <bit>

namespace clast::random {

using Kind = Type::Kind;

Expression Scope::adapt(const Type *type, Expression number) {
  const Type *from = number.type;
  if (from->lanes == 1 && type->lanes > 1)
    return makeVector(type, {adapt(types.withLanes(type, 1), std::move(number))});
  if (from->lanes != type->lanes) {
    std::vector<unsigned> lanes(type->lanes);
    for (unsigned &lane : lanes)
      lane = dice.below(from->lanes);
    number = swizzle(types.withLanes(from, type->lanes), std::move(number), lanes);
  }
  return convert(type, std::move(number), dice.percent(from->isFloat() ? 90 : 12));
}

Expression Scope::digest(Expression number) {
  const Type *bits = types.withKind(number.type, Kind::Unsigned);
  const Operation &combine = integerOperator(dice.among({"($0 ^ $1)", "($0 + $1)"}));
  number = reinterpret(bits, std::move(number));
  const Type *scalar = types.withLanes(bits, 1);
  if (bits->lanes > 1) {
    unsigned first = dice.below(bits->lanes);
    unsigned second = (first + dice.between(1, bits->lanes - 1)) % bits->lanes;
    number = apply(combine, {swizzle(scalar, number, {first}), swizzle(scalar, number, {second})});
  }
  if (bits->bits == 64)
    number = apply(combine,
                   {number, apply(integerOperator("($0 >> $1)"), {number, literal(scalar, 32)})});
  return convert(types.uint(), std::move(number), false);
}

Expression Scope::leaf(const Type *type, int depth) {
  if (depth <= constantDepth || dice.percent(15))
    return literal(type, palette.value(*type));
  if (dice.percent(6))
    return adapt(type, workItemId(types.uint(), dice.among({Id::Global, Id::Local, Id::Group})));
  const Type *scalar = types.withLanes(type, 1);
  if (type->lanes > 1 && dice.percent(15))
    if (std::optional<Expression> source = pointerTo(scalar, type->lanes, false, depth))
      return loadVector(type, std::move(*source));
  if (dice.percent(15))
    if (std::optional<Expression> source = pointerTo(type, 1, false, depth))
      return load(elementOf(std::move(*source), index(1, 0)));

  bool exact = dice.percent(60);
  const Route *place = findPlace([&](const Route &route) {
    return exact ? route.target.pointee == type : route.target.pointee->isNumber();
  });
  return place ? adapt(type, load(place->make(depth))) : leaf(type, depth);
}

Expression Scope::operation(const Type *type, const Operation &chosen, int depth) {
  using Needs = Operation::Needs;
  if (palette.mayFuse && &chosen == &floatOperator("($0 * $1)"))
    return operation(type, exactProduct(), depth);
  if (type->isSigned() &&
      (chosen.needs == Needs::Unsigned || (chosen.needs == Needs::NoOverflow && dice.percent(50))))
    return reinterpret(type, operation(types.withKind(type, Kind::Unsigned), chosen, depth));
  auto splat = [&](Lane lane) { return adapt(type, literal(types.withLanes(type, 1), lane)); };
  std::vector<Expression> operands;
  while (operands.size() < chosen.arity) {
    Expression operand = number(type, depth - 1 - dice.below(2));
    bool mayOverflow = type->isSigned() || (type->bits == 16 && type->lanes == 1);
    if (chosen.needs == Needs::NoOverflow && mayOverflow)
      operand = apply(integerOperator("($0 >> $1)"), {operand, splat(type->bits / 2)});
    if (chosen.needs == Needs::Divisor && !operands.empty())
      operand = apply(integerOperator("($0 | $1)"), {operand, splat(1 << dice.below(4))});
    operands.push_back(std::move(operand));
  }
  return apply(chosen, std::move(operands));
}

Expression Scope::comparison(const Type *type, int depth) {
  const Type *compared = types.withLanes(palette.number(), type->lanes);
  const Type *result = type->lanes == 1 ? types.integer() : types.withKind(compared, Kind::Signed);
  return adapt(type, std::apply(compare, std::tuple{result, dice.among(relations),
                                                    number(compared, depth - 1),
                                                    number(compared, depth - 1)}));
}

Expression Scope::reinterpretation(const Type *type, int depth) {
  const Type *other = type->isFloat() ? palette.integer() : palette.number();
  unsigned lanes = type->size * 8 / other->bits;
  if (type->lanes == 3 || lanes == 0 || lanes > 16)
    return leaf(type, depth);
  return reinterpret(type, number(types.withLanes(other, lanes), depth - 1));
}

Expression Scope::assembledVector(const Type *type, int depth) {
  std::vector<Expression> parts;
  for (unsigned left = type->lanes; left > 0; left -= parts.back().type->lanes) {
    unsigned lanes = left > 4 ? std::bit_floor(left - 1) : dice.between(1, left);
    parts.push_back(number(types.withLanes(type, lanes), parts.empty() ? depth - 1 : 0));
  }
  return makeVector(type, std::move(parts));
}

Expression Scope::shuffledVector(const Type *type, int depth) {
  const Type *input = types.withLanes(type, std::bit_ceil(palette.vectorLength()));
  std::vector<Expression> operands;
  for (unsigned count = dice.between(1, 2); count > 0; --count)
    operands.push_back(number(input, depth - 1));
  operands.push_back(number(types.withKind(type, Kind::Unsigned), 0));
  return shuffle(type, std::move(operands));
}

Expression Scope::number(const Type *type, int depth) {
  if (depth <= 0)
    return leaf(type, depth);
  bool isVector = type->lanes > 1;
  auto among = [&](std::span<const Operation> integers) {
    return operation(type, dice.among(type->isFloat() ? floatOperations() : integers), depth);
  };
  auto inner = [&] { return number(type, depth - 1); };
  return dice.choose<Expression>({
      {25, [&] { return leaf(type, depth); }},
      {30, [&] { return among(integerOperators()); }},
      {12, [&] { return among(integerBuiltins()); }},
      {10, [&] { return adapt(type, number(palette.number(), depth - 1)); }},
      {6, [&] { return reinterpretation(type, depth); }},
      {3, [&] { return comparison(type, depth); }},
      {3, [&] { return adapt(type, condition(depth)); }},
      {5, [&] { return std::apply(choose, std::tuple{condition(depth - 1), inner(), inner()}); }},
      {2,
       [&] { return select({inner(), inner(), number(types.withKind(type, Kind::Signed), 0)}); }},
      {isVector ? 8U : 0U, [&] { return assembledVector(type, depth); }},
      {isVector && type->lanes != 3 ? 3U : 0U, [&] { return shuffledVector(type, depth); }},
  });
}

Expression Scope::condition(int depth) {
  const Type *integer = types.integer();
  return dice.choose<Expression>({
      {8, [&] { return comparison(integer, depth); }},
      {8,
       [&] {
         Expression bits =
             apply(integerOperator("($0 & $1)"),
                   {number(integer, depth - 1), literal(integer, dice.between(1, 7))});
         return compare(integer, dice.among({"==", "!=", ">"}), bits, literal(integer, 0));
       }},
      {depth > 0 ? 3U : 0U,
       [&] {
         return std::apply(
             logical, std::tuple{dice.percent(50), condition(depth - 1), condition(depth - 1)});
       }},
      {depth > 0 && rotation == 0 ? 4U : 0U, [&] { return pointerCondition(depth - 1); }},
      {1,
       [&] {
         const Type *type = types.withKind(palette.number(), Kind::Signed);
         return std::apply(testSigns,
                           std::tuple{integer, dice.percent(50), number(type, depth - 1)});
       }},
  });
}

} // namespace clast::random
