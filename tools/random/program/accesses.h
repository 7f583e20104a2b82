#pragma once

#include "program/numbers.h"

// Expressions on places and pointers, and the effects that change memory.

namespace clast::random {

Expression placeOf(const Variable &variable);
Expression memberOf(Expression record, unsigned index);

/// A uint, reduced to below a limit by the node that uses it. Since that is no node of its own, no
/// change to the operands can lead out of bounds.
struct Index {
  enum class Style { Plain, Signed, Long, Backwards };

  Expression value;
  unsigned limit = 1;
  Style style = Style::Plain;
};

/// Of an array that is a place, or of a pointer.
Expression elementOf(Expression base, Index index);
Expression load(Expression place);
/// The value in braces. An array may have fewer parts than elements; the rest is zero.
Expression initializer(const Type *type, std::vector<Expression> parts);
Expression compoundLiteral(Expression braces);

Expression addressOf(const Type *type, Expression place);
/// Between pointers, and between a pointer and its uintptr_t.
Expression castPointer(const Type *type, Expression pointer);
/// Moves a pointer or its uintptr_t by `index` times `stride` elements.
Expression advance(const Type *type, Expression pointer, Index index, unsigned stride = 1);
/// Moves a global pointer by a fixed number of bytes, and casts it.
Expression skipBytes(const Type *type, Expression pointer, unsigned bytes);
/// The elements that belong to the work-item `rotation` places further in the group.
Expression sliceOf(const Type *type, Expression base, unsigned rotation, unsigned groupSize);
/// `pointer ? pointer : fallback`.
Expression orElse(Expression pointer, Expression fallback);
/// `to_global` and its like. `type` is nullable.
Expression narrowSpace(const Type *type, Expression generic);

/// Orders need both pointers to be in one object.
Expression comparePointers(const Type *integer, const char *relation, Expression left,
                           Expression right);
/// The bits of the address that its type's alignment makes zero.
Expression misalignment(const Type *integer, Expression pointer);
/// In elements, for pointers into one object.
Expression distance(const Type *integer, Expression left, Expression right);

/// `vloadN` and `vstoreN` at offset 0.
Expression loadVector(const Type *type, Expression pointer);
Expression storeVector(Expression pointer, Expression value);

Expression assign(Expression place, Expression value);
Expression assignLanes(Expression place, const std::vector<unsigned> &lanes, Expression value);
/// `place OP= value`, for a binary operator.
Expression update(const Operation &operation, Expression place, Expression value);
Expression sequence(Expression first, Expression second);
/// `++place`, for an integer or a pointer.
Expression increment(Expression place);
/// `counter-- > 0`: the one side effect within an expression. Nothing else may read the counter.
Expression countDown(Expression counter);

/// The functions before `xchg` commute with themselves.
constexpr const char *atomicNames[] = {"add", "sub", "and", "or", "xor", "min", "max", "xchg"};
constexpr unsigned commutingAtomics = 7;

/// The element of an array that is kept for one function.
Expression tallyOf(Expression base, unsigned function);

/// Gives the old value to `result`, which is a variable's place, if there is one.
Expression atomic(unsigned function, Expression pointer, Expression value,
                  std::optional<Expression> result);

} // namespace clast::random
