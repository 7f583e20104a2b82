#include "generator/scope.h"

#include <algorithm>
#include <numeric>

namespace clast::random {
namespace {

bool isSeenAs(Space space, Space wanted) {
  return space == wanted || (wanted == Space::Generic && space != Space::Constant);
}

unsigned bytesOf(const Target &target) { return target.count * target.pointee->size; }

/// The step, in elements, that keeps the alignment that `target` promises.
unsigned strideOf(const Target &target) {
  return target.alignment / std::gcd(target.alignment, target.pointee->size);
}

} // namespace

bool Scope::fits(const Target &region, const Target &wanted) const {
  bool canPun =
      palette.hasPunning && !region.pointee->holdsPointers && !wanted.pointee->holdsPointers;
  return isSeenAs(region.space, wanted.space) && (region.pointee == wanted.pointee || canPun) &&
         bytesOf(region) >= bytesOf(wanted) && region.alignment >= wanted.alignment &&
         region.readOnly <= wanted.readOnly && region.nullable <= wanted.nullable;
}

bool Scope::canPointAt(const Target &target) const {
  return std::ranges::any_of(regions, [&](const Route &region) {
    return isUsable(region) && fits(region.target, target);
  });
}

bool Scope::canMake(const Type *type) const {
  if (type->isPointer())
    return type->target.nullable || canPointAt(type->target);
  if (type->isArray())
    return canMake(type->element);
  return std::ranges::all_of(type->members, [&](Member member) { return canMake(member.type); });
}

const Type *Scope::pointerType(bool forVariable) {
  const Target region = dice.among(regions).target;
  Target target = {.space = region.space,
                   .pointee = dice.percent(40) ? palette.plainElement(1) : region.pointee,
                   .readOnly = region.readOnly || dice.percent(10),
                   .isVolatile = dice.percent(8),
                   .nullable = region.nullable || (forVariable && dice.percent(12)),
                   .asInteger = forVariable && palette.hasIntegerPointers && dice.percent(20)};
  target.alignment = target.pointee->alignment;
  if (!fits(region, target)) {
    target.pointee = region.pointee;
    target.alignment = region.pointee->alignment;
  }
  // A member of a packed struct can be pointed at only as bytes.
  if (!fits(region, target)) {
    target.pointee = types.number(Type::Kind::Unsigned, 8);
    target.alignment = 1;
  }
  if (!fits(region, target))
    return pointerType(forVariable);
  target.count = dice.between(1, std::min(bytesOf(region) / target.pointee->size, 8U));
  if (palette.dialect.genericPointers && target.space != Space::Constant && dice.percent(60))
    target.space = Space::Generic;
  return types.pointer(target);
}

Expression Scope::pointInto(const Route &region, const Type *type, int depth) {
  const Target &wanted = type->target;
  Expression pointer = region.make(depth);
  Target whole = wanted;
  whole.count = bytesOf(region.target) / wanted.pointee->size;
  whole.nullable = region.target.nullable;
  whole.asInteger = false;
  // An integer goes back to the space that it came from.
  if (region.target.asInteger) {
    Target plain = region.target;
    plain.asInteger = false;
    pointer = castPointer(types.pointer(plain), std::move(pointer));
  }
  pointer = castPointer(types.pointer(whole), std::move(pointer));
  if (depth > constantDepth && palette.hasIntegerPointers && dice.percent(12)) {
    whole.asInteger = true;
    pointer = castPointer(types.pointer(whole), std::move(pointer));
  }
  unsigned stride = strideOf(wanted);
  if (unsigned positions = (whole.count - wanted.count) / stride + 1;
      positions > 1 && !whole.nullable) {
    whole.count = wanted.count;
    Index position = index(positions, depth);
    pointer = advance(types.pointer(whole), std::move(pointer), std::move(position), stride);
  }
  return castPointer(type, std::move(pointer));
}

Expression Scope::pointer(const Type *type, int depth) {
  const Target &wanted = type->target;
  auto variant = [&](bool nullable, Space space) {
    Target target = wanted;
    target.nullable = nullable;
    target.space = space;
    target.asInteger = false;
    return types.pointer(target);
  };
  auto direct = [&] {
    const Route *region = dice.find(regions, [&](const Route &route) {
      return isUsable(route, depth) && fits(route.target, wanted);
    });
    if (!region || (wanted.nullable && dice.percent(20)))
      return castPointer(type, literal(variant(true, wanted.space), 0));
    return pointInto(*region, type, depth);
  };
  if (depth <= 0)
    return direct();
  bool canNarrow = palette.dialect.genericPointers && wanted.nullable &&
                   wanted.space != Space::Constant && wanted.space != Space::Generic;
  return dice.choose<Expression>({
      {10, direct},
      {5,
       [&] {
         return std::apply(choose, std::tuple{condition(depth - 1), pointer(type, depth - 1),
                                              pointer(type, depth - 1)});
       }},
      {wanted.nullable || wanted.asInteger ? 0U : 2U,
       [&] {
         return std::apply(orElse, std::tuple{pointer(variant(true, wanted.space), depth - 1),
                                              pointer(type, depth - 1)});
       }},
      {canNarrow ? 10U : 0U,
       [&] {
         return castPointer(type, narrowSpace(variant(true, wanted.space),
                                              pointer(variant(true, Space::Generic), depth)));
       }},
  });
}

std::optional<Expression> Scope::pointerTo(const Type *element, unsigned count, bool toWrite,
                                           int depth) {
  Target target = {.space = Space::Private,
                   .pointee = element,
                   .count = count,
                   .alignment = element->alignment,
                   .readOnly = !toWrite};
  const Route *region = dice.find(regions, [&](const Route &route) {
    target.space = route.target.space;
    return isUsable(route) && fits(route.target, target);
  });
  if (!region)
    return std::nullopt;
  target.space = region->target.space;
  if (palette.dialect.genericPointers && target.space != Space::Constant && dice.percent(30))
    target.space = Space::Generic;
  const Type *type = types.pointer(target);
  return dice.percent(60) ? pointInto(*region, type, depth) : pointer(type, depth);
}

Expression Scope::pointerCondition(int depth) {
  const Type *type = pointerType(false);
  const Type *integer = types.integer();
  Target nullable = type->target;
  nullable.nullable = true;
  // Two pointers into one region or allocation can be ordered and subtracted.
  const Route *region = dice.find(regions, [&](const Route &route) {
    return isUsable(route) && !route.target.nullable && fits(route.target, type->target);
  });
  auto related = [&] {
    const Route *other = dice.find(regions, [&](const Route &route) {
      return &route == region || (route.allocation != 0 && route.allocation == region->allocation &&
                                  fits(route.target, type->target));
    });
    return std::pair{pointInto(*region, type, 0), pointInto(*other, type, 1)};
  };
  return dice.choose<Expression>({
      {4,
       [&] {
         const Type *compared = dice.percent(50) ? type : types.pointer(nullable);
         return std::apply(comparePointers,
                           std::tuple{integer, dice.among({"==", "!="}), pointer(compared, depth),
                                      pointer(compared, depth)});
       }},
      {region ? 3U : 0U,
       [&] {
         auto [left, right] = related();
         return comparePointers(integer, dice.among(relations), left, right);
       }},
      {region ? 2U : 0U,
       [&] {
         auto [left, right] = related();
         return distance(integer, left, right);
       }},
      {palette.hasIntegerPointers ? 1U : 0U,
       [&] { return misalignment(integer, pointer(type, depth)); }},
  });
}

} // namespace clast::random
