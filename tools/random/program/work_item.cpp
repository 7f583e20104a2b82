#include "program/work_item.h"

#include <algorithm>

namespace clast::random {

Lane Memory::allocate(unsigned size, Space space, bool holdsPointers) {
  objects.push_back({std::vector(size, undefinedByte), space, holdsPointers});
  return Lane{objects.size() - 1} << 32;
}

Byte *Memory::at(Lane address, unsigned size) {
  Lane offset = static_cast<uint32_t>(address);
  require(objectOf(address) < objects.size());
  std::vector<Byte> &object = objects[objectOf(address)].bytes;
  require(!object.empty() && offset + size <= object.size());
  return object.data() + offset;
}

Value Memory::load(const Type &type, Lane address) {
  Value value = decode(type, at(address, type.size));
  if (!value.bytes.empty())
    value.lanes[0] = address;
  // Even to look at a pointer to a dead object is undefined.
  if (type.isPointer() && value.lanes[0] != 0)
    at(value.lanes[0], 0);
  return value;
}

void Memory::store(const Type &type, Lane address, const Value &value) {
  if (Lane source = value.lanes[0]; !value.bytes.empty() && source != address)
    require(source + type.size <= address || address + type.size <= source);
  std::ranges::copy(encode(type, value), at(address, type.size));
}

Value WorkItem::evaluate(const Expression &expression) {
  try {
    return expression.meaning(*this, expression);
  } catch (const Undefined &) {
    if (!culprit && expression.type && expression.type->isNumber() && !expression.isPlace)
      culprit = &expression;
    throw;
  }
}

} // namespace clast::random
