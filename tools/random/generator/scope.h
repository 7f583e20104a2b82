#pragma once

#include "generator/palette.h"
#include "program/accesses.h"

namespace clast::random {

/// Makes an expression whose indices nest no deeper than the argument.
using Recipe = std::function<Expression(int depth)>;

/// Memory that code can name, with indices still to be chosen.
struct Route {
  /// As if a pointer pointed at it: a place has a count of 1.
  Target target;
  Recipe make;
  /// How many pointers are loaded on the way.
  unsigned indirections = 0;
  /// It is in a slice of shared memory, and no pointer is loaded on the way.
  bool isSliced = false;
  /// As in SharedMemory.
  unsigned allocation = 0;
};

/// Memory of which each work-item owns a few elements.
struct SharedMemory {
  /// A pointer with a count of 0 to the start of it all.
  Expression base;
  Target slice;
  /// If not 0, memories with the same number have the same slices, through different arguments.
  unsigned allocation = 0;
};

/// What the code of a function can reach so far, and random expressions over that.
class Scope {
public:
  Scope(Dice &dice, Types &types, Palette &palette, unsigned groupSize)
      : dice(dice), types(types), palette(palette), groupSize(groupSize) {}
  // Recipes refer to their scope.
  Scope(const Scope &) = delete;

  void add(const Variable &variable, bool readOnly = false);
  void add(const SharedMemory &memory);
  /// The recipe of a region makes a pointer, of the type that has its target.
  void addPointees(const Route &region);
  Expression slice(const SharedMemory &memory) const;

  /// Forgets all that was added since `mark` was taken.
  using Mark = std::pair<size_t, size_t>;
  Mark mark() const { return {places.size(), regions.size()}; }
  void restore(Mark mark);

  const Route *findPlace(const std::function<bool(const Route &)> &wanted);
  /// A type for which `pointer` has something to point at.
  const Type *pointerType(bool forVariable = true);
  bool canMake(const Type *type) const;
  bool canPointAt(const Target &target) const;
  /// A pointer to `count` elements of this type, in any space that has room for them.
  std::optional<Expression> pointerTo(const Type *element, unsigned count, bool toWrite, int depth);

  /// Of any type but an array.
  Expression value(const Type *type, int depth);
  /// For a declaration, where braces are allowed.
  Expression initialValue(const Type *type, int depth);
  Expression number(const Type *type, int depth);
  Expression pointer(const Type *type, int depth);
  /// An int.
  Expression condition(int depth);
  /// A uint that depends on every bit of the number.
  Expression digest(Expression number);
  /// Converts between any two number types.
  Expression adapt(const Type *type, Expression number);
  Index index(unsigned limit, int depth);

  Dice &dice;
  Types &types;
  Palette &palette;
  const unsigned groupSize;
  std::vector<SharedMemory> shared;
  /// The counters of the enclosing loops.
  std::vector<Variable> counters;
  /// While not 0, slices are those of another work-item, and nothing else that is shared is used.
  unsigned rotation = 0;

  /// A depth at which expressions are constant, as they must be at program scope.
  static constexpr int constantDepth = -100;

private:
  void addPlace(const Route &place);
  bool isUsable(const Route &route, int depth = 0) const;
  bool fits(const Target &region, const Target &wanted) const;
  Expression pointInto(const Route &region, const Type *type, int depth);
  Expression pointerCondition(int depth);

  Expression leaf(const Type *type, int depth);
  Expression operation(const Type *type, const Operation &operation, int depth);
  Expression comparison(const Type *type, int depth);
  Expression reinterpretation(const Type *type, int depth);
  Expression assembledVector(const Type *type, int depth);
  Expression shuffledVector(const Type *type, int depth);

  std::vector<Route> places;
  std::vector<Route> regions;
};

} // namespace clast::random
