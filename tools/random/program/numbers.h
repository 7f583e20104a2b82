#pragma once

#include "program/program.h"

#include <span>

// Expressions on scalars and vectors. Operands are of one type unless stated.

namespace clast::random {

/// Evaluates all operands, then applies `combine` to their values.
Expression strict(const Type *type, std::string format, std::vector<Expression> operands,
                  std::function<Value(WorkItem &, std::span<const Value>)> combine);

/// For a number, or for NULL. Missing lanes are zero.
Expression literal(const Type *type, const Value &value);
inline Expression literal(const Type *type, Lane scalar) { return literal(type, Value{{scalar}}); }

/// An operation whose result has the type of its operands, and that works lane by lane.
struct Operation {
  /// What its operands must be like for the result to be defined.
  enum class Needs { Nothing, Unsigned, NoOverflow, Divisor };

  /// `@` stands for the name of the type.
  const char *format;
  unsigned arity;
  Lane (*apply)(const Type &type, Lane a, Lane b, Lane c);
  Needs needs = Needs::Nothing;
};

std::span<const Operation> integerOperators();
std::span<const Operation> integerBuiltins();
std::span<const Operation> floatOperations();
const Operation &integerOperator(std::string_view format);
const Operation &floatOperator(std::string_view format);
/// A product of floats that is undefined if it rounds, so that fusing it with a sum changes
/// nothing.
const Operation &exactProduct();

Expression apply(const Operation &operation, std::vector<Expression> operands);

constexpr const char *relations[] = {"<", "<=", ">", ">=", "==", "!="};
bool holds(std::string_view relation, std::partial_ordering order);

/// `type` is int for scalars, and the signed type of the same shape for vectors.
Expression compare(const Type *type, const char *relation, Expression left, Expression right);

/// Between types with equal numbers of lanes.
Expression convert(const Type *type, Expression value, bool saturate);
/// Between types of equal size.
Expression reinterpret(const Type *type, Expression value);

/// `.s012`, for these lanes.
std::string swizzleSuffix(const std::vector<unsigned> &lanes);
Expression swizzle(const Type *type, Expression vector, const std::vector<unsigned> &lanes);
/// From one scalar, or from parts that have as many lanes in all.
Expression makeVector(const Type *type, std::vector<Expression> parts);
/// From one or two vectors, and a mask after them.
Expression shuffle(const Type *type, std::vector<Expression> operands);
/// The built-in: `whenClear`, `whenSet`, and a mask of signed integers of the same shape.
Expression select(std::vector<Expression> operands);
/// `any` or `all`, of signed integers.
Expression testSigns(const Type *type, bool all, Expression value);

/// For every type but arrays. Evaluates only the side that is chosen.
Expression choose(Expression condition, Expression whenTrue, Expression whenFalse);
/// `&&` or `||`, of ints.
Expression logical(bool isAnd, Expression left, Expression right);

enum class Id { Global, Local, Group };
Expression workItemId(const Type *uint, Id id);

} // namespace clast::random
