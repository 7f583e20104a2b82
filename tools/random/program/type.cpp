#include "program/type.h"

#include <algorithm>
#include <bit>

namespace clast::random {
namespace {

unsigned alignUp(unsigned offset, unsigned alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

std::string scalarName(Type::Kind kind, unsigned bits) {
  if (kind == Type::Kind::Float)
    return bits == 32 ? "float" : "double";
  const char *const names[] = {"char", "short", "int", "long"};
  return (kind == Type::Kind::Unsigned ? "u" : "") + std::string(names[std::countr_zero(bits / 8)]);
}

/// Pointers point at may_alias types, so that reading memory as another type is defined.
std::string aliasingName(const Type &type) {
  return type.isNumber() ? "any_" + type.name + "_t" : type.name;
}

} // namespace

const char *nameOf(Space space) {
  const char *const names[] = {"private", "global", "local", "constant", "generic"};
  return names[static_cast<int>(space)];
}

std::string Type::declare(const std::string &declarator) const {
  if (isArray())
    return element->declare(declarator + "[" + std::to_string(count) + "]");
  return name + " " + declarator;
}

const Type *Types::number(Type::Kind kind, unsigned bits, unsigned lanes) {
  for (const Type &type : types)
    if (type.kind == kind && type.bits == bits && type.lanes == lanes)
      return &type;
  Type type = {.kind = kind, .name = scalarName(kind, bits), .bits = bits, .lanes = lanes};
  if (lanes > 1)
    type.name += std::to_string(lanes);
  type.size = type.alignment = std::bit_ceil(lanes) * bits / 8;
  type.holdsData.resize(lanes * bits / 8, true);
  type.holdsData.resize(type.size, false);
  std::string alias = aliasingName(type);
  defined.push_back({alias, "typedef " + type.name + " __attribute__((may_alias)) " + alias + ";"});
  return &types.emplace_back(std::move(type));
}

const Type *Types::pointer(const Target &target) {
  for (const Type &type : types)
    if (type.isPointer() && type.target == target)
      return &type;
  std::string name = aliasingName(*target.pointee) + (target.readOnly ? " const" : "") +
                     (target.isVolatile ? " volatile " : " ") + nameOf(target.space) + " *";
  return &types.emplace_back(Type{.kind = Type::Kind::Pointer,
                                  .name = target.asInteger ? "uintptr_t" : name,
                                  .size = 8,
                                  .alignment = 8,
                                  .holdsPointers = true,
                                  .holdsData = std::vector(8, true),
                                  .bits = 64,
                                  .target = target});
}

const Type *Types::array(const Type *element, unsigned count) {
  for (const Type &type : types)
    if (type.element == element && type.count == count)
      return &type;
  Type type = {.kind = Type::Kind::Array,
               .size = element->size * count,
               .alignment = element->alignment,
               .holdsPointers = element->holdsPointers,
               .element = element,
               .count = count};
  for (unsigned byte = 0; byte < type.size; ++byte)
    type.holdsData.push_back(element->holdsData[byte % element->size]);
  return &types.emplace_back(std::move(type));
}

const Type *Types::coverOf(const std::vector<const Type *> &members) {
  unsigned size = 0;
  unsigned alignment = 1;
  for (const Type *member : members) {
    size = std::max(size, member->size);
    alignment = std::max(alignment, member->alignment);
  }
  const Type *unit = number(Type::Kind::Unsigned, std::min(alignment, 8U) * 8);
  return array(unit, alignUp(size, alignment) / unit->size);
}

const Type *Types::record(Layout layout, std::vector<const Type *> members) {
  Type type = {.kind = Type::Kind::Record, .isUnion = layout == Layout::Union};
  if (type.isUnion)
    members.insert(members.begin(), coverOf(members));
  type.name = "R" + std::to_string(defined.size()) + "_t";
  std::string text = std::string(type.isUnion ? "typedef union" : "typedef struct") +
                     " __attribute__((may_alias" +
                     (layout == Layout::PackedStruct ? ", packed)) {" : ")) {");
  for (const Type *member : members) {
    unsigned alignment = layout == Layout::PackedStruct ? 1 : member->alignment;
    unsigned offset = type.isUnion ? 0 : alignUp(type.size, alignment);
    text += " " + member->declare("m" + std::to_string(type.members.size())) + ";";
    type.members.push_back({member, offset});
    type.size = std::max(type.size, offset + member->size);
    type.alignment = std::max(type.alignment, alignment);
    type.holdsPointers |= member->holdsPointers;
    type.holdsData.resize(type.size);
    for (unsigned byte = 0; byte < member->size; ++byte)
      if (member->holdsData[byte])
        type.holdsData[offset + byte] = true;
  }
  type.size = alignUp(type.size, type.alignment);
  type.holdsData.resize(type.size);
  defined.push_back({type.name, text + " } " + type.name + ";"});
  return &types.emplace_back(std::move(type));
}

} // namespace clast::random
