#include "program/numbers.h"

#include "program/work_item.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>

namespace clast::random {
namespace {

using Values = std::span<const Value>;

Expression lanewise(const Type *type, std::string format, std::vector<Expression> operands,
                    std::function<Lane(Values, unsigned lane)> compute) {
  return strict(type, std::move(format), std::move(operands),
                [type, compute = std::move(compute)](WorkItem &, Values values) {
                  Value result;
                  for (unsigned lane = 0; lane < type->lanes; ++lane)
                    result.lanes[lane] = compute(values, lane);
                  return result;
                });
}

std::string spellLane(const Type &type, Lane lane) {
  if (type.isFloat()) {
    char text[40];
    std::snprintf(text, sizeof text, type.bits == 32 ? "%af" : "%a", toReal(type, lane));
    return text;
  }
  std::string suffix =
      std::string(type.isSigned() || type.bits < 32 ? "" : "u") + (type.bits == 64 ? "l" : "");
  if (!type.isSigned())
    return std::to_string(lane) + suffix;
  auto value = static_cast<int64_t>(lane);
  if (value == minimumOf(type))
    return "(" + std::to_string(value + 1) + suffix + " - 1)";
  return std::to_string(value) + suffix;
}

Lane convertLane(const Type &to, const Type &from, Lane lane, bool saturate) {
  if (from.isFloat() && to.isFloat())
    return fromReal(to, toReal(from, lane));
  Wide value = from.isFloat() ? static_cast<Wide>(std::clamp(toReal(from, lane), -0x1p65, 0x1p65))
                              : toWide(from, lane);
  if (to.isFloat())
    return fromReal(to, to.bits == 32 ? static_cast<float>(value) : static_cast<double>(value));
  Wide clamped = std::clamp(value, minimumOf(to), maximumOf(to));
  require(saturate || from.isInteger() || clamped == value);
  return fromWide(to, saturate ? clamped : value);
}

std::string listOfOperands(size_t count) {
  std::string list;
  for (size_t index = 0; index < count; ++index)
    list += (index ? ", " : "") + placeholder(index);
  return "(" + list + ")";
}

} // namespace

Expression strict(const Type *type, std::string format, std::vector<Expression> operands,
                  std::function<Value(WorkItem &, Values)> combine) {
  return {type, std::move(format), std::move(operands),
          [combine = std::move(combine)](WorkItem &item, const Expression &self) {
            std::vector<Value> values;
            values.reserve(self.operands.size());
            for (const Expression &operand : self.operands)
              values.push_back(item.evaluate(operand));
            return combine(item, values);
          }};
}

Expression literal(const Type *type, const Value &value) {
  std::string text;
  for (unsigned lane = 0; lane < type->lanes; ++lane)
    text += (lane ? ", " : "") + (type->isPointer() ? "0" : spellLane(*type, value.lanes[lane]));
  if (type->lanes > 1 || type->bits < 32 || type->isPointer())
    text = "((" + type->name + ")(" + text + "))";
  else if (text[0] == '-')
    text = "(" + text + ")";
  return {type, text, {}, [value](WorkItem &, const Expression &) { return value; }};
}

bool holds(std::string_view relation, std::partial_ordering order) {
  if (relation == "!=")
    return order != 0;
  return relation.find(order < 0 ? '<' : order > 0 ? '>' : '=') != std::string_view::npos;
}

Expression compare(const Type *type, const char *relation, Expression left, Expression right) {
  const Type *compared = left.type;
  return lanewise(type, std::string("($0 ") + relation + " $1)",
                  {std::move(left), std::move(right)}, [=](Values values, unsigned lane) -> Lane {
                    Lane a = values[0].lanes[lane];
                    Lane b = values[1].lanes[lane];
                    std::partial_ordering order =
                        compared->isFloat() ? toReal(*compared, a) <=> toReal(*compared, b)
                                            : toWide(*compared, a) <=> toWide(*compared, b);
                    return !holds(relation, order) ? 0 : type->lanes > 1 ? -1 : 1;
                  });
}

Expression convert(const Type *type, Expression value, bool saturate) {
  const Type *from = value.type;
  if (from == type)
    return value;
  saturate &= type->isInteger();
  std::string format = type->lanes == 1 && !saturate
                           ? "((" + type->name + ")$0)"
                           : "convert_" + type->name + (saturate ? "_sat($0)" : "($0)");
  return lanewise(type, format, {std::move(value)}, [=](Values values, unsigned lane) {
    return convertLane(*type, *from, values[0].lanes[lane], saturate);
  });
}

Expression reinterpret(const Type *type, Expression value) {
  const Type *from = value.type;
  if (from == type)
    return value;
  return strict(
      type, "as_" + type->name + "($0)", {std::move(value)},
      [=](WorkItem &, Values values) { return decode(*type, encode(*from, values[0]).data()); });
}

std::string swizzleSuffix(const std::vector<unsigned> &lanes) {
  std::string suffix = ".s";
  for (unsigned lane : lanes)
    suffix += "0123456789abcdef"[lane];
  return suffix;
}

Expression swizzle(const Type *type, Expression vector, const std::vector<unsigned> &lanes) {
  return lanewise(type, "$0" + swizzleSuffix(lanes), {std::move(vector)},
                  [=](Values values, unsigned lane) { return values[0].lanes[lanes[lane]]; });
}

Expression makeVector(const Type *type, std::vector<Expression> parts) {
  std::vector<std::pair<size_t, unsigned>> sources;
  for (size_t part = 0; part < parts.size(); ++part)
    for (unsigned lane = 0; lane < parts[part].type->lanes; ++lane)
      sources.emplace_back(part, lane);
  std::string format = "((" + type->name + ")" + listOfOperands(parts.size()) + ")";
  return lanewise(type, format, std::move(parts), [=](Values values, unsigned lane) {
    auto [part, source] = sources[lane % sources.size()];
    return values[part].lanes[source];
  });
}

Expression shuffle(const Type *type, std::vector<Expression> operands) {
  unsigned width = operands[0].type->lanes;
  size_t inputs = operands.size() - 1;
  std::string format = (inputs == 2 ? "shuffle2" : "shuffle") + listOfOperands(operands.size());
  return lanewise(type, format, std::move(operands), [=](Values values, unsigned lane) {
    Lane index = values.back().lanes[lane] % (width * inputs);
    return values[index / width].lanes[index % width];
  });
}

Expression select(std::vector<Expression> operands) {
  const Type *type = operands[0].type;
  return lanewise(type, "select($0, $1, $2)", std::move(operands),
                  [=](Values values, unsigned lane) {
                    auto mask = static_cast<int64_t>(values[2].lanes[lane]);
                    return values[type->lanes > 1 ? mask < 0 : mask != 0].lanes[lane];
                  });
}

Expression testSigns(const Type *type, bool all, Expression value) {
  unsigned lanes = value.type->lanes;
  return lanewise(type, all ? "all($0)" : "any($0)", {std::move(value)},
                  [=](Values values, unsigned) -> Lane {
                    unsigned negative = 0;
                    for (unsigned lane = 0; lane < lanes; ++lane)
                      negative += values[0].lanes[lane] >> 63;
                    return all ? negative == lanes : negative != 0;
                  });
}

Expression choose(Expression condition, Expression whenTrue, Expression whenFalse) {
  const Type *type = whenTrue.type;
  bool isPromoted = type->isInteger() && type->bits < 32 && type->lanes == 1;
  return {type,
          isPromoted ? "((" + type->name + ")($0 ? $1 : $2))" : "($0 ? $1 : $2)",
          {std::move(condition), std::move(whenTrue), std::move(whenFalse)},
          [](WorkItem &item, const Expression &self) {
            return item.evaluate(self.operands[item.scalar(self.operands[0]) ? 1 : 2]);
          }};
}

Expression logical(bool isAnd, Expression left, Expression right) {
  const Type *type = left.type;
  return {type,
          isAnd ? "($0 && $1)" : "($0 || $1)",
          {std::move(left), std::move(right)},
          [isAnd](WorkItem &item, const Expression &self) {
            bool first = item.scalar(self.operands[0]) != 0;
            return Value{{first == isAnd ? item.scalar(self.operands[1]) != 0 : first}};
          }};
}

Expression workItemId(const Type *uint, Id id) {
  const char *const names[] = {"global", "local", "group"};
  return strict(uint, std::string("((uint)get_") + names[static_cast<int>(id)] + "_id(0))", {},
                [id](WorkItem &item, Values) {
                  const unsigned ids[] = {item.group * item.groupSize + item.localId, item.localId,
                                          item.group};
                  return Value{{ids[static_cast<int>(id)]}};
                });
}

} // namespace clast::random
