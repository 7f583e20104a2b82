#include "generator/scope.h"

#include <algorithm>
#include <numeric>

namespace clast::random {
namespace {

constexpr unsigned mostIndirections = 2;

/// A place within `whole`, at a multiple of `offset` bytes.
Route partOf(const Route &whole, const Type *type, unsigned offset, Recipe make) {
  Route part = whole;
  const Type &parent = *whole.target.pointee;
  part.target = {.space = whole.target.space,
                 .pointee = type,
                 .alignment = std::gcd(whole.target.alignment, offset),
                 .readOnly = whole.target.readOnly};
  // With pointers about, the real offset is unknown.
  if (parent.holdsPointers)
    part.target.alignment = std::min({whole.target.alignment, parent.alignment, type->alignment});
  part.make = std::move(make);
  return part;
}

} // namespace

void Scope::add(const Variable &variable, bool readOnly) {
  addPlace({{.space = variable.space,
             .pointee = variable.type,
             .alignment = std::max(variable.alignment, variable.type->alignment),
             .readOnly = readOnly},
            [variable](int) { return placeOf(variable); }});
}

void Scope::add(const SharedMemory &memory) {
  shared.push_back(memory);
  Route region = {memory.slice, [this, memory](int) { return slice(memory); }, 0, true,
                  memory.allocation};
  // Twice, since this is the memory whose contents are checked.
  addPointees(region);
  addPointees(region);
}

Expression Scope::slice(const SharedMemory &memory) const {
  return sliceOf(types.pointer(memory.slice), memory.base, rotation, groupSize);
}

void Scope::restore(Mark mark) {
  places.resize(mark.first);
  regions.resize(mark.second);
}

void Scope::addPointees(const Route &region) {
  regions.push_back(region);
  if (region.target.nullable || region.target.asInteger || region.indirections > mostIndirections)
    return;
  const Type *element = region.target.pointee;
  addPlace(partOf(region, element, region.target.count > 1 ? element->size : 0,
                  [this, region](int depth) {
                    Expression pointer = region.make(depth);
                    return elementOf(std::move(pointer), index(region.target.count, depth));
                  }));
}

void Scope::addPlace(const Route &place) {
  const Type *type = place.target.pointee;
  Route region = place;
  for (; region.target.pointee->isArray(); region.target.pointee = region.target.pointee->element)
    region.target.count *= region.target.pointee->count;
  region.make = [make = place.make, pointer = types.pointer(region.target)](int depth) {
    return addressOf(pointer, make(depth));
  };
  regions.push_back(region);

  if (type->isArray())
    return addPlace(partOf(place, type->element, type->element->size,
                           [this, make = place.make, type](int depth) {
                             Expression array = make(depth);
                             return elementOf(std::move(array), index(type->count, depth));
                           }));
  places.push_back(place);
  for (unsigned member = 0; member < type->members.size(); ++member)
    addPlace(
        partOf(place, type->members[member].type, type->members[member].offset,
               [make = place.make, member](int depth) { return memberOf(make(depth), member); }));
  if (type->isPointer())
    addPointees({type->target, [make = place.make](int depth) { return load(make(depth)); },
                 place.indirections + 1});
}

bool Scope::isUsable(const Route &route, int depth) const {
  if (depth <= constantDepth)
    return route.indirections == 0 && !route.isSliced;
  return rotation == 0 || route.isSliced || route.indirections == 0;
}

const Route *Scope::findPlace(const std::function<bool(const Route &)> &wanted) {
  return dice.find(places, [&](const Route &place) { return isUsable(place) && wanted(place); });
}

Index Scope::index(unsigned limit, int depth) {
  using enum Index::Style;
  Index::Style style = dice.among({Plain, Plain, Signed, Long, Backwards});
  const Type *uint = types.uint();
  if (limit == 1 || depth <= constantDepth || dice.percent(35))
    return {literal(uint, dice.below(limit)), limit};
  if (!counters.empty() && dice.percent(50))
    return {adapt(uint, load(placeOf(dice.among(counters)))), limit, style};
  if (depth <= 0)
    return {workItemId(uint, dice.among({Id::Global, Id::Local})), limit, style};
  return {number(uint, depth - 1), limit, style};
}

Expression Scope::initialValue(const Type *type, int depth) {
  if (!type->isArray() && !type->isRecord())
    return value(type, depth);
  std::vector<Expression> parts;
  size_t count = type->isArray() ? type->count : type->isUnion ? 1 : type->members.size();
  if (type->isArray() && !type->holdsPointers && dice.percent(25))
    count = dice.between(1, count);
  // Constants throughout become a copy from a table, and a mixture becomes single stores.
  if (!type->holdsPointers && dice.percent(type->isArray() ? 70 : 40))
    depth = constantDepth;
  for (size_t part = 0; part < std::min<size_t>(count, 32); ++part)
    parts.push_back(initialValue(type->isArray() ? type->element : type->members[part].type,
                                 std::min(depth, 0)));
  return initializer(type, std::move(parts));
}

Expression Scope::value(const Type *type, int depth) {
  if (type->isNumber())
    return number(type, depth);
  if (type->isPointer())
    return pointer(type, depth);
  if (depth > 0 && dice.percent(15))
    return std::apply(choose, std::tuple{condition(depth - 1), value(type, 0), value(type, 0)});
  if (!type->holdsPointers && dice.percent(25))
    if (std::optional<Expression> source = pointerTo(type, 1, false, depth))
      return load(elementOf(std::move(*source), index(1, 0)));
  const Route *place = findPlace([&](const Route &route) { return route.target.pointee == type; });
  if (place && dice.percent(90))
    return load(place->make(depth));
  return compoundLiteral(initialValue(type, depth));
}

} // namespace clast::random
