#include "compiler/lower/builtins/table.h"

#include "compiler/ir/types.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace clast::builtins {
namespace {

/// Takes one varying part from the front of `name`.
bool consumePart(StringRef part, StringRef &name, Variant &variant) {
  if (part == "op") {
    variant.combiner =
        find_if(combiners(), [&](const Combiner &row) { return name.consume_front(row.name); });
    return variant.combiner != combiners().end();
  }
  if (part == "scan") {
    const auto *found =
        find_if(scanNames(), [&](StringRef scan) { return name.consume_front(scan); });
    variant.scan = static_cast<spv::GroupOperation>(found - scanNames().begin());
    return found != scanNames().end();
  }
  if (part == "sat") {
    variant.conversion.saturates = name.consume_front("_sat");
  } else if (part == "rounding") {
    const ir::ConversionMode mode = {false, ir::ConversionMode::fromName(name).rounding};
    variant.conversion.rounding = mode.rounding;
    return name.consume_front(mode.suffix());
  } else if (part == "n") {
    name = name.drop_while(isDigit);
  } else {
    variant.text = part == "type" ? name.take_front(name.find('_')) : name;
    name = name.drop_front(variant.text.size());
  }
  return true;
}

bool matchName(StringRef pattern, StringRef name, Variant &variant) {
  while (!pattern.empty()) {
    const char next = pattern.front();
    pattern = pattern.drop_front();
    if (next != '{' && next != '[') {
      if (!name.consume_front(StringRef(&next, 1)))
        return false;
      continue;
    }
    StringRef part;
    std::tie(part, pattern) = pattern.split(next == '{' ? '}' : ']');
    if (next == '[')
      name.consume_front(part);
    else if (!consumePart(part, name, variant))
      return false;
  }
  return name.empty();
}

bool isNumber(const Type *type) {
  const Type *scalar = type->getScalarType();
  return scalar->isIntegerTy() || scalar->isHalfTy() || scalar->isFloatTy() || scalar->isDoubleTy();
}

bool hasClass(const Type *type, char letter) {
  switch (toLower(letter)) {
  case 'f': return isNumber(type) && type->isFPOrFPVectorTy();
  case 'i': return type->isIntOrIntVectorTy();
  case 'n': return isNumber(type);
  case 'u': return type->isIntegerTy();
  case 'p': return type->isPointerTy();
  case 'm': return ir::imageShapeOf(type).has_value();
  default: return true;
  }
}

bool share(Match &match, unsigned index, Type *type) {
  match.shared.push_back(index);
  if (!match.sharedType || match.sharedType == type->getScalarType())
    match.sharedType = type;
  return type == match.sharedType || type == match.sharedType->getScalarType();
}

bool matchParameters(Match &match, ArrayRef<Type *> types) {
  bool optional = false;
  unsigned index = 0;
  for (const char letter : match.builtin->parameters) {
    if (letter == '*')
      return true;
    if (letter == '|') {
      optional = true;
      continue;
    }
    if (index == types.size())
      return optional;
    if (!hasClass(types[index], letter) || (isUpper(letter) && !share(match, index, types[index])))
      return false;
    ++index;
  }
  return index == types.size();
}

/// Only Clang's own names for keywords such as `to_global`, and printf, are not mangled.
std::optional<ir::MangledName> nameOf(const Function &declaration) {
  const StringRef symbol = declaration.getName().split('.').first;
  if (symbol.starts_with("__") || symbol == "printf")
    return ir::MangledName{symbol};
  std::optional<ir::MangledName> name = ir::demangle(symbol);
  // A result that is returned through a pointer has no place in the name.
  const size_t count = declaration.arg_size() - (declaration.hasStructRetAttr() ? 1 : 0);
  return name && name->parameters.size() == count ? name : std::nullopt;
}

} // namespace

const Builtin *findBuiltin(function_ref<bool(const Builtin &)> test) {
  for (const Family family :
       {workItemBuiltins(), mathBuiltins(), commonBuiltins(), integerBuiltins(),
        geometricBuiltins(), relationalBuiltins(), conversionBuiltins(), memoryBuiltins(),
        synchronizationBuiltins(), atomicBuiltins(), subgroupBuiltins(), workGroupBuiltins(),
        imageBuiltins(), openclOnlyBuiltins()})
    if (const auto *found = find_if(family, test); found != family.end())
      return found;
  return nullptr;
}

std::optional<Match> matchBuiltin(const ir::MangledName &name, ArrayRef<Type *> parameters) {
  Match match;
  const auto fits = [&](const Builtin &builtin) {
    Variant variant;
    if (!matchName(builtin.name, name.name, variant))
      return false;
    match = {&builtin, name, variant};
    return matchParameters(match, parameters);
  };
  return findBuiltin(fits) ? std::optional(std::move(match)) : std::nullopt;
}

std::optional<Match> matchBuiltin(const Function &declaration) {
  const std::optional<ir::MangledName> name = nameOf(declaration);
  return name ? matchBuiltin(*name, declaration.getFunctionType()->params()) : std::nullopt;
}

} // namespace clast::builtins
