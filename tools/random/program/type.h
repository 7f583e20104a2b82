#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace clast::random {

enum class Space { Private, Global, Local, Constant, Generic };

const char *nameOf(Space space);

struct Type;

/// What a pointer type promises. C sees only a part of it; the generator relies on the rest to stay
/// in bounds, aligned and away from NULL.
struct Target {
  Space space = Space::Private;
  const Type *pointee = nullptr;
  /// This many elements may be accessed.
  unsigned count = 1;
  unsigned alignment = 1;
  bool readOnly = false;
  bool isVolatile = false;
  bool nullable = false;
  /// The pointer is kept as a uintptr_t.
  bool asInteger = false;

  bool operator==(const Target &) const = default;
};

struct Member {
  const Type *type;
  unsigned offset;
};

/// Sizes are those of 64-bit pointers. No program can tell, because a type that holds pointers is
/// never seen as bytes.
struct Type {
  enum class Kind { Signed, Unsigned, Float, Pointer, Array, Record };

  Kind kind = Kind::Unsigned;
  /// Empty for an array.
  std::string name;
  unsigned size = 0;
  unsigned alignment = 1;
  bool holdsPointers = false;
  /// For each byte, false if it is padding.
  std::vector<bool> holdsData;

  unsigned bits = 0;
  unsigned lanes = 1;
  Target target;
  const Type *element = nullptr;
  unsigned count = 0;
  std::vector<Member> members;
  bool isUnion = false;

  bool isInteger() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isNumber() const { return isInteger() || isFloat(); }
  bool isPointer() const { return kind == Kind::Pointer; }
  bool isArray() const { return kind == Kind::Array; }
  bool isRecord() const { return kind == Kind::Record; }

  /// Declares `declarator`, which may start with qualifiers, as having this type.
  std::string declare(const std::string &declarator) const;
};

/// A typedef or a struct that the source must define before it uses the name.
struct Definition {
  std::string name;
  std::string text;
};

/// Owns a program's types. Equal types have equal addresses.
class Types {
public:
  enum class Layout { Struct, PackedStruct, Union };

  const Type *number(Type::Kind kind, unsigned bits, unsigned lanes = 1);
  const Type *uint() { return number(Type::Kind::Unsigned, 32); }
  const Type *integer() { return number(Type::Kind::Signed, 32); }
  const Type *withLanes(const Type *type, unsigned lanes) {
    return number(type->kind, type->bits, lanes);
  }
  const Type *withKind(const Type *type, Type::Kind kind) {
    return number(kind, type->bits, type->lanes);
  }
  const Type *pointer(const Target &target);
  const Type *array(const Type *element, unsigned count);
  /// A union gets a first member that covers it, so that an initializer defines every byte.
  const Type *record(Layout layout, std::vector<const Type *> members);

  /// Each comes after those that it uses.
  const std::vector<Definition> &definitions() const { return defined; }

private:
  const Type *coverOf(const std::vector<const Type *> &members);

  std::deque<Type> types;
  std::vector<Definition> defined;
};

} // namespace clast::random
