#include "apps/cli/run/argument_types.h"

#include "runtime/launch.h"

#include <algorithm>

namespace clast::cli {
namespace {

bool isInteger(ScalarType type) { return type.kind != ScalarType::Float; }

/// IR and SPIR-V do not keep an integer's sign.
bool isAlike(ScalarType first, ScalarType second) {
  return first.size == second.size && isInteger(first) == isInteger(second);
}

} // namespace

std::optional<ElementType> declaredType(const Argument &parameter) {
  if (!parameter.info)
    return std::nullopt;
  for (std::string_view name : {parameter.info->typeName, parameter.info->baseTypeName})
    if (std::optional<ElementType> type = parseElementType(name.substr(0, name.rfind('*'))))
      return type;
  return std::nullopt;
}

Result<void> checkAskedType(ElementType asked, const Argument &parameter) {
  std::optional<ElementType> declared = declaredType(parameter);
  // The base type of a `void *` in SPIR-V is only its producer's choice.
  if (!declared || parameter.info->typeName == "void*")
    return {};
  bool isBytes =
      runtime::valueClassOf(parameter.kind) == runtime::ValueClass::Buffer && declared->size() == 1;
  bool isPacked =
      isInteger(asked.scalar) && isInteger(declared->scalar) && asked.size() == declared->size();
  // A vector of three has a gap after it, which only one of three or four lanes lines up with.
  bool linesUp = declared->lanes != 3 || asked.storedLanes() == 4;
  if (isBytes || isPacked || (isAlike(asked.scalar, declared->scalar) && linesUp))
    return {};
  return Error{"the kernel would read the bits of " + asked.name() + " as " + declared->name() +
               "; leave out ':" + asked.name() + "'"};
}

Result<ElementType> typeForBuffer(const DataFile &file, const Argument &parameter,
                                  std::span<const ElementType> accessed) {
  ScalarType own = file.array.type;
  std::string advice = "; give " + parameter.name + ":TYPE=" + file.path;
  if (std::optional<ElementType> declared = declaredType(parameter)) {
    if (file.isPicture && own == ucharType && declared->scalar == ushortType)
      return Error{file.path + " has 8 bits a channel, and the kernel takes 16; save it with 16, " +
                   "or give " + parameter.name + ':' + declared->name() + '=' + file.path +
                   " for levels up to 255"};
    return *declared;
  }
  // Structs come as their bytes.
  if (parameter.info && !file.isPicture && own == ucharType)
    return ElementType{own};
  if (std::ranges::none_of(accessed, [&](ElementType type) { return isAlike(type.scalar, own); }))
    return Error{file.path + " holds " + std::string(own.name()) +
                 " values, and nothing says that the kernel takes those" + advice};
  if (!parameter.info && file.array.shape.size() > 1 && file.array.shape.back() == 3)
    return Error{"the rows of " + file.path + " may be scalars or vectors of three" + advice};
  return ElementType{own};
}

} // namespace clast::cli
