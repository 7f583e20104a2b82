#pragma once

#include "program/program.h"

#include <map>

namespace clast::random {

/// Objects of bytes. An address has the object's number above a 32-bit offset, and NULL is 0.
class Memory {
public:
  Lane allocate(unsigned size, Space space, bool holdsPointers);
  void release(Lane address) { objects[objectOf(address)].bytes.clear(); }

  /// Requires the bytes to lie within an object that is alive.
  Byte *at(Lane address, unsigned size);
  Value load(const Type &type, Lane address);
  void store(const Type &type, Lane address, const Value &value);

  Space spaceOf(Lane address) const { return objects[objectOf(address)].space; }
  /// Then its layout depends on the size of pointers.
  bool holdsPointers(Lane address) const { return objects[objectOf(address)].holdsPointers; }

  static Lane objectOf(Lane address) { return address >> 32; }

private:
  struct Object {
    std::vector<Byte> bytes;
    Space space;
    bool holdsPointers;
  };

  std::vector<Object> objects = {{{}, Space::Generic, false}};
};

/// All that the meaning of an expression can depend on.
class WorkItem {
public:
  Value evaluate(const Expression &expression);
  Lane scalar(const Expression &expression) { return evaluate(expression).lanes[0]; }

  Memory *memory = nullptr;
  unsigned localId = 0;
  unsigned group = 0;
  unsigned groupSize = 1;
  /// By the id of the variable. There is no recursion, so one address each is enough.
  std::map<unsigned, Lane> addresses;
  /// After Undefined was thrown, the innermost number that was being computed, if any.
  const Expression *culprit = nullptr;
};

} // namespace clast::random
