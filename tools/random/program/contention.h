#pragma once

#include "program/program.h"

// The work-items of a group add to a cell that they share: under a lock, with atomics, or by way of
// their subgroup. What the cell ends with depends neither on their order nor on how the group is
// split into subgroups, so the interpreter simply adds.

namespace clast::random {

/// A cell is this many uints, which start as 0: a lock, the sum that it guards, a sum that is
/// changed atomically, and the number of tickets drawn.
constexpr unsigned cellLength = 4;

/// Statements that add `value` to one of the sums in `cell`.
struct Idiom {
  enum class Sum { Guarded, Atomic, AtomicWithTicket };

  /// `SPACE` stands for the cell's address space, and `LABEL` for a label of its own.
  std::string text;
  Sum sum = Sum::Atomic;
};

/// OpenCL does not promise that these end where work-items run in step, but in Clast they do.
std::vector<Idiom> lockIdioms(bool hasC11Atomics);
std::vector<Idiom> atomicIdioms(bool hasC11Atomics);
/// `isUniform` says that every work-item of the group gets there.
std::vector<Idiom> subgroupIdioms(bool isUniform);

/// `cells` points at one cell in local memory, or at one for each group in global memory.
Expression addToCell(const Idiom &idiom, unsigned label, Expression cells, Expression value);
/// The first work-item of the group zeroes a cell in local memory.
Expression clearCell(Expression cell);

} // namespace clast::random
