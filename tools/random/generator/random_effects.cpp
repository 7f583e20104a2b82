#include "generator/function_builder.h"

#include <numeric>

namespace clast::random {

const Route &FunctionBuilder::writablePlace(const std::function<bool(const Type &)> &wanted) {
  // A pointer must not get into another work-item's memory, nor out of it.
  auto find = [&](const std::function<bool(const Type &)> &accepts) {
    return scope.findPlace([&](const Route &place) {
      const Type &type = *place.target.pointee;
      return !place.target.readOnly && accepts(type) && scope.canMake(&type) &&
             (scope.rotation == 0 || !type.holdsPointers);
    });
  };
  const Route *place = find(wanted);
  return *(place ? place : find(&Type::isNumber));
}

Statement FunctionBuilder::observe() {
  const Type *uint = types.uint();
  const Route *place =
      scope.findPlace([](const Route &route) { return route.target.pointee->isNumber(); });
  Expression seen =
      dice.percent(15) ? scope.adapt(uint, scope.condition(2)) : scope.digest(load(place->make(1)));
  return addToChecksum(std::move(seen));
}

Statement FunctionBuilder::addToChecksum(Expression value) {
  Expression scaled =
      apply(integerOperator("($0 * $1)"), {load(checksum(0)), literal(types.uint(), 33)});
  return effectOf(
      assign(checksum(0), apply(integerOperator("($0 + $1)"), {scaled, std::move(value)})));
}

Statement FunctionBuilder::assignment() {
  auto wanted = dice.among({&Type::isNumber, &Type::isNumber, &Type::isPointer, &Type::isRecord});
  Expression place = writablePlace(wanted).make(1);
  Expression value = scope.value(place.type, 2);
  return effectOf(assign(std::move(place), std::move(value)));
}

Statement FunctionBuilder::updateOfPlace() {
  Expression place = writablePlace(&Type::isNumber).make(1);
  const Type *type = place.type;
  if (type->lanes > 1 && dice.percent(60)) {
    std::vector<unsigned> lanes(type->lanes);
    std::iota(lanes.begin(), lanes.end(), 0);
    for (unsigned lane = 1; lane < type->lanes; ++lane)
      std::swap(lanes[lane], lanes[dice.below(lane + 1)]);
    lanes.resize(dice.between(1, std::min(type->lanes, 4U)));
    return effectOf(
        assignLanes(std::move(place), lanes, scope.number(types.withLanes(type, lanes.size()), 1)));
  }
  const Operation &operation =
      type->isFloat()    ? floatOperations()[dice.below(2)]
      : type->isSigned() ? integerOperator("($0 ^ $1)")
                         : integerOperator(dice.among({"($0 + $1)", "($0 - $1)", "($0 ^ $1)"}));
  return effectOf(update(operation, std::move(place), scope.number(type, 2)));
}

Statement FunctionBuilder::storeThroughPointer() {
  const Type *type = workshop.palette.plainElement(1);
  bool byLanes = type->lanes > 1 && dice.percent(50);
  std::optional<Expression> pointer =
      byLanes ? scope.pointerTo(types.withLanes(type, 1), type->lanes, true, 2)
              : scope.pointerTo(type, 1, true, 2);
  if (!pointer)
    return assignment();
  Expression value = scope.value(type, 1);
  return effectOf(byLanes ? storeVector(*pointer, value)
                          : assign(elementOf(*pointer, scope.index(1, 0)), value));
}

Statement FunctionBuilder::atomicOperation() {
  if (!tallies.empty() && dice.percent(40)) {
    const Expression &base = dice.among(tallies);
    unsigned function = dice.below(commutingAtomics);
    return effectOf(atomic(function, tallyOf(base, function),
                           scope.number(base.type->target.pointee, 1), std::nullopt));
  }
  const Type *type = dice.among({types.uint(), types.integer()});
  Target target = {dice.among({Space::Global, Space::Local}), type, 1, type->alignment};
  if (!scope.canPointAt(target))
    return assignment();
  Variable old = declare(type, literal(type, 0));
  scope.add(old);
  return effectOf(std::apply(atomic, std::tuple{dice.below(std::size(atomicNames)),
                                                scope.pointer(types.pointer(target), 1),
                                                scope.number(type, 1), placeOf(old)}));
}

Statement FunctionBuilder::effect() {
  return dice.choose<Statement>({
      {10, [&] { return assignment(); }},
      {4, [&] { return updateOfPlace(); }},
      {4, [&] { return storeThroughPointer(); }},
      {1, [&] { return atomicOperation(); }},
      {6, [&] { return observe(); }},
  });
}

Statement FunctionBuilder::exchange() {
  Statement statement = {Statement::Kind::Exchange};
  scope.rotation = dice.between(1, scope.groupSize - 1);
  for (unsigned count = dice.between(1, 3); count > 0; --count) {
    const Route *slice = scope.findPlace(
        [](const Route &place) { return place.isSliced && place.target.pointee->isNumber(); });
    statement.body.push_back(slice && dice.percent(50)
                                 ? effectOf(update(integerOperator("($0 ^ $1)"), checksum(0),
                                                   scope.digest(load(slice->make(0)))))
                                 : effect());
  }
  scope.rotation = 0;
  return statement;
}

} // namespace clast::random
