#include "compiler/ir/mangling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <vector>

using namespace llvm;

namespace clast::ir {
namespace {

using Kind = MangledType::Kind;

struct BasicType {
  StringLiteral code;
  Kind kind;
  unsigned bits;
};

// Where two codes mean the same, the first is the one that OpenCL C uses.
constexpr std::array<BasicType, 17> basicTypes = {{
    {"v", Kind::Void, 0},
    {"b", Kind::Bool, 1},
    {"c", Kind::Signed, 8},
    {"h", Kind::Unsigned, 8},
    {"s", Kind::Signed, 16},
    {"t", Kind::Unsigned, 16},
    {"i", Kind::Signed, 32},
    {"j", Kind::Unsigned, 32},
    {"l", Kind::Signed, 64},
    {"m", Kind::Unsigned, 64},
    {"Dh", Kind::Float, 16},
    {"f", Kind::Float, 32},
    {"d", Kind::Float, 64},
    {"a", Kind::Signed, 8},
    {"x", Kind::Signed, 64},
    {"y", Kind::Unsigned, 64},
    {"DF16_", Kind::Float, 16},
}};

constexpr unsigned maxNesting = 32;

bool consumeIdentifier(StringRef &text, StringRef &identifier) {
  size_t length = 0;
  if (text.consumeInteger(10, length) || length == 0 || length > text.size())
    return false;
  identifier = text.take_front(length);
  text = text.drop_front(length);
  return true;
}

class Parser {
public:
  explicit Parser(StringRef text) : text(text) {}

  std::optional<MangledName> parseFunction() {
    MangledName result;
    if (!text.consume_front("_Z") || !consumeIdentifier(text, result.name))
      return std::nullopt;
    if (text.starts_with("I")) {
      // A template's name can be referred to, and its result type precedes the parameters.
      substitutions.push_back(MangledType::named(result.name));
      if (!parseTemplateArguments(&templateArguments) || !parseType())
        return std::nullopt;
    }
    if (text == "v")
      return result;
    while (!text.empty() && text != "z") {
      std::optional<MangledType> type = parseType();
      if (!type)
        return std::nullopt;
      result.parameters.push_back(std::move(*type));
    }
    return result;
  }

private:
  std::optional<MangledType> parseType() {
    for (const BasicType &basic : basicTypes)
      if (text.consume_front(basic.code))
        return MangledType{basic.kind, basic.bits};
    if (text.consume_front("S"))
      return parseReference(substitutions, 36);
    if (depth == maxNesting)
      return std::nullopt;
    ++depth;
    std::optional<MangledType> type = parseCompound();
    --depth;
    if (type)
      substitutions.push_back(*type);
    return type;
  }

  std::optional<MangledType> parseReference(ArrayRef<MangledType> table, unsigned radix) {
    size_t index = 0;
    if (!text.starts_with("_")) {
      if (text.consumeInteger(radix, index) || index >= table.size())
        return std::nullopt;
      ++index;
    }
    if (!text.consume_front("_") || index >= table.size())
      return std::nullopt;
    return table[index];
  }

  std::optional<MangledType> parseCompound() {
    if (text.consume_front("T"))
      return parseReference(templateArguments, 10);
    if (text.consume_front("P") || text.consume_front("R")) {
      std::optional<MangledType> type = parseType();
      if (type && type->isPointer)
        return type->pointerIn(Private);
      if (type)
        type->isPointer = true;
      return type;
    }
    if (text.consume_front("Dv")) {
      unsigned lanes = 0;
      if (text.consumeInteger(10, lanes) || !text.consume_front("_"))
        return std::nullopt;
      std::optional<MangledType> type = parseType();
      if (type)
        type->lanes = lanes;
      return type;
    }
    if (text.consume_front("U7_Atomic")) {
      std::optional<MangledType> type = parseType();
      if (type)
        type->isAtomic = true;
      return type;
    }
    if (text.consume_front("N"))
      return parseNestedName();
    if (!text.empty() && isDigit(text.front()))
      return parseName();
    return parseQualified();
  }

  std::optional<MangledType> parseQualified() {
    const size_t before = text.size();
    unsigned space = Private;
    if (StringRef qualifier; text.consume_front("U"))
      if (!consumeIdentifier(text, qualifier) || !qualifier.consume_front("AS") ||
          qualifier.getAsInteger(10, space))
        return std::nullopt;
    text.consume_front("r");
    const bool isVolatile = text.consume_front("V");
    const bool isConst = text.consume_front("K");
    std::optional<MangledType> type = text.size() < before ? parseType() : std::nullopt;
    if (!type)
      return std::nullopt;
    // The qualifiers wait in the type for the pointer that encloses it.
    type = type->pointerIn(space, isConst, isVolatile);
    type->isPointer = false;
    return type;
  }

  std::optional<MangledType> parseName() {
    StringRef name;
    if (!consumeIdentifier(text, name))
      return std::nullopt;
    if (text.starts_with("I")) {
      substitutions.push_back(MangledType::named(name));
      if (!parseTemplateArguments(nullptr))
        return std::nullopt;
    }
    return MangledType::named(name);
  }

  /// Keeps the innermost name.
  std::optional<MangledType> parseNestedName() {
    std::optional<MangledType> type;
    if (text.consume_front("S") && !parseReference(substitutions, 36))
      return std::nullopt;
    while ((type = parseName()) && !text.consume_front("E"))
      substitutions.push_back(*type);
    return type;
  }

  bool parseTemplateArguments(std::vector<MangledType> *arguments) {
    text.consume_front("I");
    while (!text.consume_front("E")) {
      const bool isLiteral = text.consume_front("L");
      std::optional<MangledType> type = parseType();
      if (!type)
        return false;
      if (isLiteral)
        text = text.split('E').second;
      if (arguments)
        arguments->push_back(std::move(*type));
    }
    return true;
  }

  StringRef text;
  unsigned depth = 0;
  std::vector<MangledType> substitutions;
  std::vector<MangledType> templateArguments;
};

std::string identifier(StringRef name) { return utostr(name.size()) + name.str(); }

std::string substitution(size_t index) {
  std::string digits;
  if (index > 0)
    for (size_t rest = index - 1; digits.empty() || rest != 0; rest /= 36)
      digits.insert(digits.begin(), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[rest % 36]);
  return "S" + digits + "_";
}

/// Appends a type as prefixes, from the outermost in, each of which can be referred to later.
void appendType(std::string &symbol, const MangledType &type, std::vector<std::string> &seen) {
  SmallVector<std::string, 5> layers;
  if (type.isPointer) {
    layers.push_back("P");
    std::string qualifiers;
    if (type.addressSpace != Private)
      qualifiers = "U" + identifier("AS" + utostr(type.addressSpace));
    qualifiers += type.isVolatile ? "V" : "";
    qualifiers += type.isConst ? "K" : "";
    if (!qualifiers.empty())
      layers.push_back(qualifiers);
  }
  if (type.isAtomic)
    layers.push_back("U7_Atomic");
  if (type.lanes > 1)
    layers.push_back("Dv" + utostr(type.lanes) + "_");
  if (type.kind == Kind::Named)
    layers.push_back(identifier(type.name));
  if (type.kind == Kind::Pointer)
    layers.push_back("P");

  const auto *basic = find_if(basicTypes, [&](const BasicType &candidate) {
    return candidate.kind == type.kind && candidate.bits == type.bits;
  });
  const std::string core = type.kind == Kind::Named    ? ""
                           : basic == basicTypes.end() ? "v"
                                                       : basic->code.str();
  const size_t known = seen.size();
  for (size_t outer = 0; outer < layers.size(); ++outer) {
    std::string whole = join(drop_begin(layers, outer), "") + core;
    const size_t index = find(seen, whole) - seen.begin();
    if (index < known) {
      symbol += substitution(index);
      return;
    }
    symbol += layers[outer];
    seen.insert(seen.begin() + known, std::move(whole));
  }
  symbol += core;
}

} // namespace

MangledType MangledType::pointerIn(unsigned space, bool toConst, bool toVolatile) const {
  MangledType pointer = isPointer ? MangledType{Kind::Pointer} : *this;
  pointer.isPointer = true;
  pointer.addressSpace = space;
  pointer.isConst = toConst;
  pointer.isVolatile = toVolatile;
  return pointer;
}

StringRef baseName(StringRef symbol) {
  StringRef rest = symbol;
  StringRef name;
  return rest.consume_front("_Z") && consumeIdentifier(rest, name) ? name : symbol;
}

std::optional<MangledName> demangle(StringRef symbol) {
  // LLVM appends a number to a name that is taken.
  return Parser(symbol.split('.').first).parseFunction();
}

std::string mangle(StringRef name, ArrayRef<MangledType> parameters) {
  std::string symbol = "_Z" + identifier(name);
  std::vector<std::string> seen;
  for (const MangledType &parameter : parameters)
    appendType(symbol, parameter, seen);
  return parameters.empty() ? symbol + "v" : symbol;
}

} // namespace clast::ir
