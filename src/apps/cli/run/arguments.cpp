#include "apps/cli/run/arguments.h"

#include "apps/cli/data/notation.h"
#include "apps/cli/run/accessed_types.h"
#include "apps/cli/run/argument_types.h"
#include "apps/cli/run/images.h"
#include "clast/formats.h"
#include "model/instructions.h"
#include "runtime/queue.h"
#include "support/text.h"

#include <CL/cl.h>

#include <algorithm>

namespace clast::cli {
namespace {

using runtime::ValueClass;
using runtime::valueClassOf;

bool isWritten(const Argument &parameter) {
  if (valueClassOf(parameter.kind) == ValueClass::Image)
    return parameter.kind == ArgumentKind::StorageImage ||
           parameter.kind == ArgumentKind::StorageTexelBuffer;
  return !parameter.info || (parameter.info->addressQualifier == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                             (parameter.info->typeQualifier & CL_KERNEL_ARG_TYPE_CONST) == 0);
}

std::string declarationOf(const Argument &parameter) {
  if (!parameter.info)
    return parameter.name;
  const ArgumentInfo &info = *parameter.info;
  std::string qualifiers;
  if (valueClassOf(parameter.kind) == ValueClass::Image)
    qualifiers = info.accessQualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? "read_only "
                 : info.accessQualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only "
                                                                           : "read_write ";
  else if (valueClassOf(parameter.kind) == ValueClass::Local)
    qualifiers = "local ";
  else if (info.addressQualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT)
    qualifiers = "constant ";
  else if (valueClassOf(parameter.kind) == ValueClass::Buffer)
    qualifiers = isWritten(parameter) ? "global " : "global const ";
  return qualifiers + info.typeName + ' ' + parameter.name;
}

struct Assignment {
  std::string text;
  std::optional<ElementType> type;
};

class Binder {
public:
  Binder(const Kernel &kernel, const BindContext &context)
      : kernel(kernel), context(context), assignments(kernel.arguments.size()),
        bound(kernel.arguments.size()) {
    for (const Argument &parameter : kernel.arguments)
      names.push_back(parameter.name);
  }

  Result<std::vector<BoundArgument>> bind(command::Words words) {
    for (const std::string &word : words)
      CLAST_TRY(assign(word));
    std::vector<std::string> missing;
    for (size_t i = 0; i < names.size(); ++i)
      if (!assignments[i])
        missing.push_back(inQuotes(names[i]));
    if (!missing.empty())
      return Error{"no value for " + join(missing, ", ") + "; give each argument as NAME=VALUE"};
    // An argument that shares another's buffer comes after it.
    for (bool shares : {false, true}) {
      for (const Argument &parameter : kernel.arguments) {
        const Assignment &assignment = *assignments[parameter.ordinal];
        if (assignment.text.starts_with('@') != shares)
          continue;
        if (Result<void> done = bindOne(parameter, assignment); !done)
          return Error{"argument " + inQuotes(parameter.name) + ": " + done.error().message};
      }
    }
    return std::move(bound);
  }

private:
  Result<size_t> ordinalOf(std::string_view name) const {
    auto found = std::ranges::find(names, name);
    if (found == names.end())
      return Error{"the kernel has no argument " + inQuotes(name) + suggestion(name, names)};
    return found - names.begin();
  }

  Result<void> assign(const std::string &word) {
    std::string target = word.substr(0, word.find('='));
    std::string name = target.substr(0, target.find(':'));
    CLAST_TRY_ASSIGN(size_t ordinal, ordinalOf(name));
    std::optional<Assignment> &assignment = assignments[ordinal];
    if (assignment)
      return Error{"argument " + inQuotes(name) + " is given twice"};
    assignment = {word.substr(target.size() + 1)};
    if (name == target)
      return {};
    assignment->type = parseElementType(target.substr(name.size() + 1));
    if (!assignment->type)
      return Error{inQuotes(target.substr(name.size() + 1)) + " is not a scalar or vector type"};
    return {};
  }

  Result<void> bindOne(const Argument &parameter, const Assignment &assignment) {
    BoundArgument &argument = bound[parameter.ordinal];
    argument.name = parameter.name;
    argument.isWritten = isWritten(parameter);
    std::optional<ElementType> type = assignment.type ? assignment.type : declaredType(parameter);
    const std::string &text = assignment.text;
    ValueClass valueClass = valueClassOf(parameter.kind);
    if (assignment.type && (valueClass == ValueClass::Bytes || valueClass == ValueClass::Buffer))
      CLAST_TRY(checkAskedType(*assignment.type, parameter));
    switch (valueClass) {
    case ValueClass::Bytes: {
      CLAST_TRY_ASSIGN(argument.value, parseValue(text, type, parameter));
      break;
    }
    case ValueClass::Local: {
      CLAST_TRY_ASSIGN(argument.value, parseLocal(text, type, parameter));
      break;
    }
    case ValueClass::Sampler: {
      CLAST_TRY_ASSIGN(argument.value, parseSampler(text));
      break;
    }
    case ValueClass::Buffer: return bindBuffer(argument, parameter, assignment);
    case ValueClass::Image:
      return bindImage(argument, parameter, {text, assignment.type, accessedTypes(parameter)},
                       context);
    }
    return {};
  }

  std::vector<ElementType> accessedTypes(const Argument &parameter) const {
    if (!reflection::formOf(parameter.kind).hasDescriptor ||
        reflection::formOf(parameter.kind).hasRange)
      return {};
    return findAccessedTypes(context.module, kernel.name, parameter.descriptor);
  }

  Result<runtime::ValueBytes> readValue(const std::string &path, std::optional<ElementType> type,
                                        const Argument &parameter) const {
    Result<DataFile> file = DataFile::read(path, context.files);
    if (!file)
      return file.error();
    if (file->isPicture)
      return Error{"a picture makes a buffer or an image, not a value"};
    if (!type && !parameter.info && file->array.type != ucharType)
      return Error{"the module does not say its type; give " + parameter.name + ":TYPE=" + path};
    Result<Grid> grid =
        file->toGrid({type ? type->scalar : file->array.type}, PixelUse::Buffer, context.console);
    if (!grid)
      return grid.error();
    return std::move(grid->array.bytes);
  }

  Result<runtime::ValueBytes> parseValue(const std::string &text, std::optional<ElementType> type,
                                         const Argument &parameter) const {
    if (!type && !parameter.info && !isDataFile(text) && text.find(':') == std::string::npos)
      return Error{"the module does not say its type; give " + parameter.name + ":TYPE=" + text};
    Result<runtime::ValueBytes> bytes = isDataFile(text) ? readValue(text, type, parameter)
                                        : type           ? parseElement(text, *type)
                                                         : parseStruct(text);
    if (!bytes)
      return bytes;
    if (type && bytes->size() == type->lanes * type->scalar.size)
      bytes->resize(type->size());
    if (bytes->size() != parameter.size)
      return Error{"it takes " + std::to_string(parameter.size) + " bytes, but the value has " +
                   std::to_string(bytes->size())};
    return bytes;
  }

  static Result<runtime::LocalMemory>
  parseLocal(const std::string &text, std::optional<ElementType> type, const Argument &parameter) {
    uint64_t count = parseNumber<uint32_t>(text).value_or(0);
    if (count == 0)
      return Error{inQuotes(text) + " is not a number of elements"};
    return runtime::LocalMemory{count * (type ? type->size() : parameter.elementSize)};
  }

  static Result<runtime::Sampler> parseSampler(const std::string &text) {
    Result<std::vector<uint32_t>, Diagnostic> masks = parseSamplerMap(text, "");
    if (!masks || masks->size() != 1)
      return Error{masks ? "expected one sampler" : masks.error().message};
    return runtime::Sampler{masks->front()};
  }

  /// Also settles `type`, where only a file can tell it.
  Result<Grid> loadBuffer(const std::string &text, std::optional<ElementType> &type,
                          const Argument &parameter) const {
    if (!isDataFile(text)) {
      type = type ? type : declaredType(parameter);
      if (!type)
        return Error{"say what its elements are, as in NAME:float4=zeros:100, or give a .npy file"};
      return generate(text, *type);
    }
    Result<DataFile> file = DataFile::read(text, context.files);
    if (!file)
      return file.error();
    Result<ElementType> chosen =
        type ? *type : typeForBuffer(*file, parameter, accessedTypes(parameter));
    if (!chosen)
      return chosen.error();
    type = *chosen;
    return file->toGrid(*type, PixelUse::Buffer, context.console);
  }

  Result<void> bindBuffer(BoundArgument &argument, const Argument &parameter,
                          const Assignment &assignment) {
    auto [text, type] = assignment;
    if (text == "null" || text == "NULL") {
      argument.value = runtime::BufferRange();
      return {};
    }
    if (text.starts_with('@')) {
      CLAST_TRY_ASSIGN(size_t ownerOrdinal, ordinalOf(text.substr(1)));
      BoundArgument &owner = bound[ownerOrdinal];
      if (!owner.contents || !std::holds_alternative<runtime::BufferRange>(owner.value))
        return Error{inQuotes(text.substr(1)) + " has no buffer of its own"};
      argument.value = owner.value;
      owner.isWritten |= argument.isWritten;
      return {};
    }
    CLAST_TRY_ASSIGN(argument.contents, loadBuffer(text, type, parameter));
    argument.type = *type;
    // Through a pointer to their scalar, as for vload3, vectors of three follow without a gap.
    std::optional<ElementType> declared = declaredType(parameter);
    argument.isPadded = type->lanes == 3 && !(declared && declared->size() == type->scalar.size);
    size_t size = argument.contents->array.bytes.size();
    size += argument.isPadded ? size / 3 : 0;
    CLAST_TRY_ASSIGN(auto buffer, plain(runtime::Buffer::create(context.device, size)));
    argument.value = runtime::BufferRange(std::move(buffer));
    return {};
  }

  const Kernel &kernel;
  const BindContext &context;
  std::vector<std::string> names;
  std::vector<std::optional<Assignment>> assignments;
  std::vector<BoundArgument> bound;
};

/// The contents as the device holds them.
Result<Array> padded(const BoundArgument &argument) {
  const Array &array = argument.contents->array;
  return argument.isPadded ? resizeLastAxis(array, 4) : array;
}

} // namespace

Result<void> BoundArgument::upload(runtime::Queue &queue) const {
  if (!contents)
    return {};
  CLAST_TRY_ASSIGN(Array array, padded(*this));
  const auto *buffer = std::get_if<runtime::BufferRange>(&value);
  CLAST_TRY(plain(
      buffer ? queue.write(*buffer, array.bytes.data())
             : queue.write(std::get<std::shared_ptr<runtime::Image>>(value), array.bytes.data())));
  return plain(queue.finish());
}

Result<void> BoundArgument::download(runtime::Queue &queue) {
  if (!contents || !isWritten)
    return {};
  CLAST_TRY_ASSIGN(Array array, padded(*this));
  const auto *buffer = std::get_if<runtime::BufferRange>(&value);
  CLAST_TRY(plain(
      buffer ? queue.read(*buffer, array.bytes.data())
             : queue.read(std::get<std::shared_ptr<runtime::Image>>(value), array.bytes.data())));
  CLAST_TRY(plain(queue.finish()));
  if (isPadded) {
    CLAST_TRY_ASSIGN(array, resizeLastAxis(array, 3));
  }
  contents->array = std::move(array);
  return {};
}

Result<std::vector<BoundArgument>> bindArguments(command::Words assignments, const Kernel &kernel,
                                                 const BindContext &context) {
  auto arguments = Binder(kernel, context).bind(assignments);
  if (!arguments)
    return Error{arguments.error().message + "\n  " + signatureOf(kernel)};
  return arguments;
}

std::string signatureOf(const Kernel &kernel) {
  std::vector<std::string> declarations(kernel.arguments.size());
  std::ranges::transform(kernel.arguments, declarations.begin(), declarationOf);
  return "kernel void " + kernel.name + '(' + join(declarations, ", ") + ')';
}

} // namespace clast::cli
