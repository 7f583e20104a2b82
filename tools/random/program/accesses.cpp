#include "program/accesses.h"

#include "program/work_item.h"

#include <algorithm>
#include <bit>

namespace clast::random {
namespace {

using Values = std::span<const Value>;

Expression asPlace(Expression expression) {
  expression.isPlace = true;
  return expression;
}

Expression passOn(const Type *type, std::string format, Expression operand) {
  return strict(type, std::move(format), {std::move(operand)},
                [](WorkItem &, Values values) { return values[0]; });
}

/// The index is operand 1.
std::string spellIndex(const Index &index) {
  std::string last = std::to_string(index.limit - 1);
  std::string reduced = std::has_single_bit(index.limit)
                            ? "($1 & " + last + "u)"
                            : "($1 % " + std::to_string(index.limit) + "u)";
  const char *const casts[] = {"", "(int)", "(long)", "-(int)"};
  return casts[static_cast<int>(index.style)] + reduced;
}

/// Adds the index, times `bytes`, to an address.
Expression indexed(const Type *type, std::string format, Expression base, Index index,
                   unsigned bytes) {
  return strict(type, std::move(format), {std::move(base), std::move(index.value)},
                [limit = index.limit, style = index.style, bytes](WorkItem &, Values values) {
                  require(values[0].lanes[0] != 0);
                  Lane position = values[1].lanes[0] % limit;
                  if (style == Index::Style::Backwards)
                    position = limit - 1 - position;
                  return Value{{values[0].lanes[0] + position * bytes}};
                });
}

Expression effect(std::string format, std::vector<Expression> operands,
                  std::function<void(Memory &, Values)> perform) {
  return strict(nullptr, std::move(format), std::move(operands),
                [perform = std::move(perform)](WorkItem &item, Values values) {
                  perform(*item.memory, values);
                  return Value();
                });
}

Wide applyAtomic(unsigned function, Wide old, Wide value) {
  const Wide results[] = {old + value, old - value,          old & value,          old | value,
                          old ^ value, std::min(old, value), std::max(old, value), value};
  return results[function];
}

} // namespace

Expression placeOf(const Variable &variable) {
  return {
      .type = variable.type,
      .format = variable.name(),
      .meaning = [](WorkItem &item,
                    const Expression &self) { return Value{{item.addresses.at(self.variable)}}; },
      .isPlace = true,
      .variable = variable.id};
}

Expression memberOf(Expression record, unsigned index) {
  Member member = record.type->members[index];
  return asPlace(strict(
      member.type, "$0.m" + std::to_string(index), {std::move(record)},
      [member](WorkItem &, Values values) { return Value{{values[0].lanes[0] + member.offset}}; }));
}

Expression elementOf(Expression base, Index index) {
  const Type *element = base.isPlace ? base.type->element : base.type->target.pointee;
  std::string format = "$0[" + spellIndex(index) + "]";
  if (std::string last = std::to_string(index.limit - 1); index.style == Index::Style::Backwards)
    format = base.isPlace ? "$0[" + last + " + " + spellIndex(index) + "]"
                          : "($0 + " + last + ")[" + spellIndex(index) + "]";
  if (index.limit == 1)
    format = "$0[0]";
  return asPlace(indexed(element, format, std::move(base), std::move(index), element->size));
}

Expression load(Expression place) {
  const Type *type = place.type;
  return strict(type, "$0", {std::move(place)}, [type](WorkItem &item, Values values) {
    return item.memory->load(*type, values[0].lanes[0]);
  });
}

Expression initializer(const Type *type, std::vector<Expression> parts) {
  std::string list;
  for (size_t index = 0; index < parts.size(); ++index)
    list += (index ? ", " : "") + placeholder(index);
  return strict(type, "{" + list + "}", std::move(parts), [type](WorkItem &, Values values) {
    std::vector<Byte> bytes(type->size);
    for (unsigned index = 0; index < values.size(); ++index) {
      Member part = type->isArray() ? Member{type->element, index * type->element->size}
                                    : type->members[index];
      std::ranges::copy(encode(*part.type, values[index]), bytes.begin() + part.offset);
    }
    return decode(*type, bytes.data());
  });
}

Expression compoundLiteral(Expression braces) {
  braces.format = "((" + braces.type->name + ")" + braces.format + ")";
  return braces;
}

Expression addressOf(const Type *type, Expression place) {
  return passOn(type, "((" + type->name + ")&$0)", std::move(place));
}

Expression castPointer(const Type *type, Expression pointer) {
  std::string format = type->name == pointer.type->name ? "$0" : "((" + type->name + ")$0)";
  return passOn(type, format, std::move(pointer));
}

Expression advance(const Type *type, Expression pointer, Index index, unsigned stride) {
  const Target &target = pointer.type->target;
  auto times = [](unsigned factor) { return factor == 1 ? "" : " * " + std::to_string(factor); };
  std::string scale = times(stride);
  if (target.asInteger)
    scale = target.pointee->holdsPointers ? scale + " * sizeof(" + target.pointee->name + ")"
                                          : times(stride * target.pointee->size);
  std::string start = index.style == Index::Style::Backwards
                          ? "$0 + " + std::to_string(index.limit - 1) + scale
                          : "$0";
  // A long would widen a 32-bit uintptr_t.
  if (target.asInteger && index.style == Index::Style::Long)
    index.style = Index::Style::Plain;
  std::string format = "(" + start + " + " + spellIndex(index) + scale + ")";
  return indexed(type, format, std::move(pointer), std::move(index), stride * target.pointee->size);
}

Expression skipBytes(const Type *type, Expression pointer, unsigned bytes) {
  return strict(type, "((" + type->name + ")((global uchar *)$0 + " + std::to_string(bytes) + "))",
                {std::move(pointer)},
                [bytes](WorkItem &, Values values) { return Value{{values[0].lanes[0] + bytes}}; });
}

Expression sliceOf(const Type *type, Expression base, unsigned rotation, unsigned groupSize) {
  const Target &target = type->target;
  bool isLocal = target.space == Space::Local;
  std::string size = std::to_string(groupSize);
  std::string owner = isLocal ? "get_local_id(0)" : "get_global_id(0)";
  if (rotation != 0)
    owner = "(" + (isLocal ? "" : "get_group_id(0) * " + size + " + ") + "(get_local_id(0) + " +
            std::to_string(rotation) + ") % " + size + ")";
  return strict(type, "($0 + " + owner + " * " + std::to_string(target.count) + ")",
                {std::move(base)}, [=](WorkItem &item, Values values) {
                  Lane slice = (isLocal ? 0 : item.group * groupSize) +
                               (item.localId + rotation) % groupSize;
                  return Value{{values[0].lanes[0] + slice * target.count * target.pointee->size}};
                });
}

Expression orElse(Expression pointer, Expression fallback) {
  const Type *type = fallback.type;
  return {type,
          "($0 ? $0 : $1)",
          {std::move(pointer), std::move(fallback)},
          [](WorkItem &item, const Expression &self) {
            Value first = item.evaluate(self.operands[0]);
            return first.lanes[0] ? first : item.evaluate(self.operands[1]);
          }};
}

Expression narrowSpace(const Type *type, Expression generic) {
  Space space = type->target.space;
  return strict(type, "((" + type->name + ")to_" + nameOf(space) + "($0))", {std::move(generic)},
                [space](WorkItem &item, Values values) {
                  return item.memory->spaceOf(values[0].lanes[0]) == space ? values[0] : Value();
                });
}

Expression comparePointers(const Type *integer, const char *relation, Expression left,
                           Expression right) {
  return strict(integer, std::string("($0 ") + relation + " $1)",
                {std::move(left), std::move(right)}, [relation](WorkItem &, Values values) {
                  Lane a = values[0].lanes[0];
                  Lane b = values[1].lanes[0];
                  if (relation[0] == '<' || relation[0] == '>')
                    require(a != 0 && Memory::objectOf(a) == Memory::objectOf(b));
                  return Value{{holds(relation, a <=> b)}};
                });
}

Expression misalignment(const Type *integer, Expression pointer) {
  const Target &target = pointer.type->target;
  unsigned mask = target.pointee->holdsPointers ? 0 : target.alignment - 1;
  return strict(integer, "((int)((uintptr_t)$0 & " + std::to_string(mask) + "))",
                {std::move(pointer)}, [](WorkItem &, Values) { return Value(); });
}

Expression distance(const Type *integer, Expression left, Expression right) {
  int64_t size = left.type->target.pointee->size;
  return strict(integer, "((int)($0 - $1))", {std::move(left), std::move(right)},
                [size](WorkItem &item, Values values) {
                  Lane a = values[0].lanes[0];
                  Lane b = values[1].lanes[0];
                  auto bytes = static_cast<int64_t>(a - b);
                  require(a != 0 && Memory::objectOf(a) == Memory::objectOf(b) &&
                          bytes % size == 0 && !item.memory->holdsPointers(a));
                  return Value{{static_cast<Lane>(bytes / size)}};
                });
}

Expression loadVector(const Type *type, Expression pointer) {
  return strict(type, "vload" + std::to_string(type->lanes) + "(0, $0)", {std::move(pointer)},
                [type](WorkItem &item, Values values) {
                  return decode(*type,
                                item.memory->at(values[0].lanes[0], type->lanes * type->bits / 8));
                });
}

Expression storeVector(Expression pointer, Expression value) {
  const Type *type = value.type;
  return effect("vstore" + std::to_string(type->lanes) + "($1, 0, $0)",
                {std::move(pointer), std::move(value)}, [type](Memory &memory, Values values) {
                  unsigned size = type->lanes * type->bits / 8;
                  std::copy_n(encode(*type, values[1]).begin(), size,
                              memory.at(values[0].lanes[0], size));
                });
}

Expression assign(Expression place, Expression value) {
  const Type *type = place.type;
  return effect("$0 = $1", {std::move(place), std::move(value)},
                [type](Memory &memory, Values values) {
                  memory.store(*type, values[0].lanes[0], values[1]);
                });
}

Expression assignLanes(Expression place, const std::vector<unsigned> &lanes, Expression value) {
  const Type *type = place.type;
  return effect("$0" + swizzleSuffix(lanes) + " = $1", {std::move(place), std::move(value)},
                [=](Memory &memory, Values values) {
                  Value vector = memory.load(*type, values[0].lanes[0]);
                  for (size_t index = 0; index < lanes.size(); ++index)
                    vector.lanes[lanes[index]] = values[1].lanes[index];
                  memory.store(*type, values[0].lanes[0], vector);
                });
}

Expression update(const Operation &operation, Expression place, Expression value) {
  const Type *type = place.type;
  std::string_view binary = operation.format;
  std::string format = std::string(binary.substr(1, binary.rfind(' ') - 1)) + "= $1";
  return effect(format, {std::move(place), std::move(value)},
                [type, &operation](Memory &memory, Values values) {
                  Value value = memory.load(*type, values[0].lanes[0]);
                  for (unsigned lane = 0; lane < type->lanes; ++lane)
                    value.lanes[lane] =
                        operation.apply(*type, value.lanes[lane], values[1].lanes[lane], 0);
                  memory.store(*type, values[0].lanes[0], value);
                });
}

Expression sequence(Expression first, Expression second) {
  return effect("$0, $1", {std::move(first), std::move(second)}, [](Memory &, Values) {});
}

Expression increment(Expression place) {
  const Type *type = place.type;
  return effect("++$0", {std::move(place)}, [type](Memory &memory, Values values) {
    Lane old = memory.load(*type, values[0].lanes[0]).lanes[0];
    memory.store(*type, values[0].lanes[0],
                 {{old + (type->isPointer() ? type->target.pointee->size : 1)}});
  });
}

Expression countDown(Expression counter) {
  const Type *type = counter.type;
  return strict(type, "($0-- > 0)", {std::move(counter)}, [type](WorkItem &item, Values values) {
    Lane old = item.memory->load(*type, values[0].lanes[0]).lanes[0];
    item.memory->store(*type, values[0].lanes[0], {{old - 1}});
    return Value{{toWide(*type, old) > 0}};
  });
}

Expression tallyOf(Expression base, unsigned function) {
  Target target = base.type->target;
  return strict(nullptr, "$0 + " + std::to_string(function), {std::move(base)},
                [offset = function * target.pointee->size](WorkItem &, Values values) {
                  return Value{{values[0].lanes[0] + offset}};
                });
}

Expression atomic(unsigned function, Expression pointer, Expression value,
                  std::optional<Expression> result) {
  const Type *type = value.type;
  std::string format =
      std::string(result ? "$2 = " : "") + "atomic_" + atomicNames[function] + "($0, $1)";
  std::vector<Expression> operands = {std::move(pointer), std::move(value)};
  if (result)
    operands.push_back(std::move(*result));
  return effect(format, std::move(operands), [=](Memory &memory, Values values) {
    Value old = memory.load(*type, values[0].lanes[0]);
    Wide changed =
        applyAtomic(function, toWide(*type, old.lanes[0]), toWide(*type, values[1].lanes[0]));
    memory.store(*type, values[0].lanes[0], {{fromWide(*type, changed)}});
    if (values.size() > 2)
      memory.store(*type, values[2].lanes[0], old);
  });
}

} // namespace clast::random
