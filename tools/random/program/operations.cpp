#include "program/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clast::random {
namespace {

using Needs = Operation::Needs;

/// C computes with narrow scalars as int. It leaves the lanes of vectors as they are.
bool isPromoted(const Type &type) { return type.bits < 32 && type.lanes == 1; }

Wide checked(const Type &type, Wide result) {
  if (isPromoted(type))
    require(result >= INT32_MIN && result <= INT32_MAX);
  else if (type.isSigned())
    require(result >= minimumOf(type) && result <= maximumOf(type));
  return result;
}

Wide saturated(const Type &type, Wide result) {
  return std::clamp(result, minimumOf(type), maximumOf(type));
}

/// The low 128 bits of a * b + c, which for ulong may look negative.
Wide multiplyAdd(Wide a, Wide b, Wide c = 0) {
  return static_cast<Wide>(static_cast<unsigned __int128>(a) * b + c);
}

Wide saturatedMultiplyAdd(const Type &type, Wide a, Wide b, Wide c) {
  Wide result = multiplyAdd(a, b, c);
  return result < 0 && !type.isSigned() ? maximumOf(type) : saturated(type, result);
}

Wide quotient(const Type &type, Wide a, Wide b) {
  require(b != 0);
  return checked(type, a / b);
}

unsigned shiftCount(const Type &type, Wide count) {
  return count & ((isPromoted(type) ? 32 : type.bits) - 1);
}

Lane bitsOf(const Type &type, Wide value) { return value & ((Wide{1} << type.bits) - 1); }

Wide rotated(const Type &type, Wide value, Wide count) {
  Wide shifted = Wide{bitsOf(type, value)} << (count & (type.bits - 1));
  return shifted | shifted >> type.bits;
}

/// An underflow to zero is a denormal's business too.
double product(double a, double b) {
  require(a == 0 || b == 0 || a * b != 0);
  return a * b;
}

double unrounded(const Type &type, double a, double b) {
  double result = toReal(type, fromReal(type, product(a, b)));
  require(std::fma(a, b, -result) == 0);
  return result;
}

double fused(const Type &type, double a, double b, double c) {
  require(a == 0 || b == 0 || std::abs(a * b) > 0x1p-100);
  return type.bits == 64
             ? std::fma(a, b, c)
             : std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

/// fmin and fmax may give either zero.
double unlessBothZero(double a, double b, double result) {
  require(a != 0 || b != 0);
  return result;
}

// The formula sees the type as `t` and the operands as `a`, `b` and `c`.
#define LANEWISE(Number, to, from, formula)                                                        \
  [](const Type &t, Lane first, Lane second, Lane third) {                                         \
    [[maybe_unused]] Number a = to(t, first), b = to(t, second), c = to(t, third);                 \
    return from(t, formula);                                                                       \
  }
#define INTEGER(formula) LANEWISE(Wide, toWide, fromWide, formula)
#define REAL(formula) LANEWISE(double, toReal, fromReal, formula)

constexpr Operation operators[] = {
    {"($0 + $1)", 2, INTEGER(checked(t, a + b)), Needs::NoOverflow},
    {"($0 - $1)", 2, INTEGER(checked(t, a - b)), Needs::NoOverflow},
    {"($0 * $1)", 2, INTEGER(checked(t, multiplyAdd(a, b))), Needs::NoOverflow},
    {"(-$0)", 1, INTEGER(checked(t, -a)), Needs::NoOverflow},
    {"($0 / $1)", 2, INTEGER(quotient(t, a, b)), Needs::Divisor},
    {"($0 % $1)", 2, INTEGER(a - quotient(t, a, b) * b), Needs::Divisor},
    {"($0 & $1)", 2, INTEGER(a & b)},
    {"($0 | $1)", 2, INTEGER(a | b)},
    {"($0 ^ $1)", 2, INTEGER(a ^ b)},
    {"(~$0)", 1, INTEGER(~a)},
    {"($0 << $1)", 2, INTEGER(checked(t, a << shiftCount(t, b))), Needs::Unsigned},
    {"($0 >> $1)", 2, INTEGER(a >> shiftCount(t, b))},
};

constexpr Operation builtins[] = {
    {"as_@(abs($0))", 1, INTEGER(a < 0 ? -a : a)},
    {"as_@(abs_diff($0, $1))", 2, INTEGER(a < b ? b - a : a - b)},
    {"add_sat($0, $1)", 2, INTEGER(saturated(t, a + b))},
    {"sub_sat($0, $1)", 2, INTEGER(saturated(t, a - b))},
    {"hadd($0, $1)", 2, INTEGER((a + b) >> 1)},
    {"rhadd($0, $1)", 2, INTEGER((a + b + 1) >> 1)},
    {"min($0, $1)", 2, INTEGER(std::min(a, b))},
    {"max($0, $1)", 2, INTEGER(std::max(a, b))},
    {"clamp($0, min($1, (@)9), (@)99)", 2, INTEGER(std::clamp<Wide>(a, std::min<Wide>(b, 9), 99))},
    {"clz($0)", 1, INTEGER(t.bits - std::bit_width(bitsOf(t, a)))},
    {"popcount($0)", 1, INTEGER(std::popcount(bitsOf(t, a)))},
    {"mul_hi($0, $1)", 2, INTEGER(multiplyAdd(a, b) >> t.bits)},
    {"mad_hi($0, $1, $2)", 3, INTEGER((multiplyAdd(a, b) >> t.bits) + c), Needs::Unsigned},
    {"mad_sat($0, $1, $2)", 3, INTEGER(saturatedMultiplyAdd(t, a, b, c))},
    {"rotate($0, $1)", 2, INTEGER(rotated(t, a, b))},
    {"bitselect($0, $1, $2)", 3, INTEGER((a & ~c) | (b & c))},
};

// Doubles have more than twice the digits of floats, so rounding twice gives the same sum or
// product.
constexpr Operation reals[] = {
    {"($0 + $1)", 2, REAL(a + b)},
    {"($0 - $1)", 2, REAL(a - b)},
    {"($0 * $1)", 2, REAL(product(a, b))},
    {"(-$0)", 1, REAL(-a)},
    {"fma($0, $1, $2)", 3, REAL(fused(t, a, b, c))},
    {"fabs($0)", 1, REAL(std::abs(a))},
    {"floor($0)", 1, REAL(std::floor(a))},
    {"ceil($0)", 1, REAL(std::ceil(a))},
    {"trunc($0)", 1, REAL(std::trunc(a))},
    {"round($0)", 1, REAL(std::round(a))},
    {"rint($0)", 1, REAL(std::rint(a))},
    {"copysign($0, $1)", 2, REAL(std::copysign(a, b))},
    {"fmin($0, $1)", 2, REAL(unlessBothZero(a, b, std::min(a, b)))},
    {"fmax($0, $1)", 2, REAL(unlessBothZero(a, b, std::max(a, b)))},
};

} // namespace

std::span<const Operation> integerOperators() { return operators; }
std::span<const Operation> integerBuiltins() { return builtins; }
std::span<const Operation> floatOperations() { return reals; }

const Operation &integerOperator(std::string_view format) {
  return *std::ranges::find(operators, format, &Operation::format);
}

const Operation &floatOperator(std::string_view format) {
  return *std::ranges::find(reals, format, &Operation::format);
}

const Operation &exactProduct() {
  static constexpr Operation operation = {"($0 * $1)", 2, REAL(unrounded(t, a, b))};
  return operation;
}

Expression apply(const Operation &operation, std::vector<Expression> operands) {
  const Type *type = operands[0].type;
  std::string format = operation.format;
  if (isPromoted(*type) && format[0] == '(')
    format = "((@)" + format + ")";
  for (size_t at = 0; (at = format.find('@')) != std::string::npos;)
    format.replace(at, 1, type->name);
  return strict(type, format, std::move(operands), [type, &operation](WorkItem &, auto values) {
    Value result;
    for (unsigned lane = 0; lane < type->lanes; ++lane) {
      auto operand = [&](size_t index) { return values[index % values.size()].lanes[lane]; };
      result.lanes[lane] = operation.apply(*type, operand(0), operand(1), operand(2));
    }
    return result;
  });
}

} // namespace clast::random
