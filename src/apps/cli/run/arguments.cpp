#include "apps/cli/run/arguments.h"

#include "apps/cli/run/images.h"
#include "apps/cli/run/texel_kind.h"
#include "clast/formats.h"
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

/// The type of a value, or of what a pointer points to.
std::optional<ElementType> declaredType(const Argument &parameter) {
  if (!parameter.info)
    return std::nullopt;
  const ArgumentInfo &info = *parameter.info;
  std::string_view name = info.baseTypeName.empty() ? info.typeName : info.baseTypeName;
  return parseElementType(name.substr(0, name.rfind('*')));
}

struct Assignment {
  std::string text;
  std::optional<ElementType> type;
};

class Binder {
public:
  Binder(const Kernel &kernel, std::span<const uint32_t> module, runtime::Device &device,
         const command::Console &console)
      : kernel(kernel), module(module), device(device), console(console),
        assignments(kernel.arguments.size()), bound(kernel.arguments.size()) {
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
    std::optional<Assignment> &assignment = assignments[CLAST_TRY(ordinalOf(name))];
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
    switch (valueClassOf(parameter.kind)) {
    case ValueClass::Bytes:
      argument.value = CLAST_TRY(parseValue(text, type, parameter.size));
      break;
    case ValueClass::Local: argument.value = CLAST_TRY(parseLocal(text, type)); break;
    case ValueClass::Sampler: argument.value = CLAST_TRY(parseSampler(text)); break;
    case ValueClass::Buffer: return bindBuffer(argument, text, type);
    case ValueClass::Image:
      return bindImage(
          argument, text, assignment.type, parameter,
          findTexelKind(module, kernel.name, parameter.descriptor,
                        assignment.type && assignment.type->scalar.kind == ScalarType::Unsigned),
          device);
    }
    return {};
  }

  static Result<runtime::ValueBytes> parseValue(const std::string &text,
                                                std::optional<ElementType> type, uint32_t size) {
    runtime::ValueBytes bytes;
    if (isDataFile(text)) {
      Array array = CLAST_TRY(readDataFile(text));
      bytes = type ? CLAST_TRY(convert(array, type->scalar)).bytes : array.bytes;
    } else {
      bytes = CLAST_TRY(type ? parseElement(text, *type) : parseStruct(text));
    }
    if (type && bytes.size() == type->lanes * type->scalar.size)
      bytes.resize(type->size());
    if (bytes.size() != size)
      return Error{"it takes " + std::to_string(size) + " bytes, but the value has " +
                   std::to_string(bytes.size())};
    return bytes;
  }

  static Result<runtime::LocalMemory> parseLocal(const std::string &text,
                                                 std::optional<ElementType> type) {
    uint64_t count = parseNumber<uint32_t>(text).value_or(0);
    if (count == 0)
      return Error{inQuotes(text) + " is not a number of " + (type ? "elements" : "bytes")};
    return runtime::LocalMemory{count * (type ? type->size() : 1)};
  }

  static Result<runtime::Sampler> parseSampler(const std::string &text) {
    Result<std::vector<uint32_t>, Diagnostic> masks = parseSamplerMap(text, "");
    if (!masks || masks->size() != 1)
      return Error{masks ? "expected one sampler" : masks.error().message};
    return runtime::Sampler{masks->front()};
  }

  Result<Grid> loadBuffer(const std::string &text, std::optional<ElementType> &type) const {
    if (!isDataFile(text)) {
      if (!type)
        return Error{"say what its elements are, as in NAME:float4=zeros:100, or give a .npy file"};
      return generate(text, *type);
    }
    Array array = CLAST_TRY(readDataFile(text));
    type = type.value_or(ElementType{array.type});
    Result<Grid> grid = arrange(array, *type, isPicture(text));
    if (!grid)
      return Error{text + ": " + grid.error().message};
    if (!isPicture(text) && array.type != type->scalar)
      console.report(Severity::Note, text + " holds " + std::string(array.type.name()) +
                                         " values, which become " +
                                         std::string(type->scalar.name()));
    return grid;
  }

  Result<void> bindBuffer(BoundArgument &argument, const std::string &text,
                          std::optional<ElementType> type) {
    if (text == "null" || text == "NULL") {
      argument.value = runtime::BufferRange();
      return {};
    }
    if (text.starts_with('@')) {
      BoundArgument &owner = bound[CLAST_TRY(ordinalOf(text.substr(1)))];
      if (!owner.contents || !std::holds_alternative<runtime::BufferRange>(owner.value))
        return Error{inQuotes(text.substr(1)) + " has no buffer of its own"};
      argument.value = owner.value;
      owner.isWritten |= argument.isWritten;
      return {};
    }
    argument.contents = CLAST_TRY(loadBuffer(text, type));
    argument.type = *type;
    size_t size = argument.contents->array.count() / type->lanes * type->size();
    argument.value = runtime::BufferRange(CLAST_TRY(plain(runtime::Buffer::create(device, size))));
    return {};
  }

  const Kernel &kernel;
  std::span<const uint32_t> module;
  runtime::Device &device;
  const command::Console &console;
  std::vector<std::string> names;
  std::vector<std::optional<Assignment>> assignments;
  std::vector<BoundArgument> bound;
};

/// The contents as the device holds them: three lanes take the room of four.
Result<Array> padded(const BoundArgument &argument) {
  const Array &array = argument.contents->array;
  return argument.type.lanes == 3 ? resizeLastAxis(array, 4) : array;
}

} // namespace

Result<void> BoundArgument::upload(runtime::Queue &queue) const {
  if (!contents)
    return {};
  Array array = CLAST_TRY(padded(*this));
  const auto *buffer = std::get_if<runtime::BufferRange>(&value);
  CLAST_TRY(plain(
      buffer ? queue.write(*buffer, array.bytes.data())
             : queue.write(std::get<std::shared_ptr<runtime::Image>>(value), array.bytes.data())));
  return plain(queue.finish());
}

Result<void> BoundArgument::download(runtime::Queue &queue) {
  if (!contents || !isWritten)
    return {};
  Array array = CLAST_TRY(padded(*this));
  const auto *buffer = std::get_if<runtime::BufferRange>(&value);
  CLAST_TRY(plain(
      buffer ? queue.read(*buffer, array.bytes.data())
             : queue.read(std::get<std::shared_ptr<runtime::Image>>(value), array.bytes.data())));
  CLAST_TRY(plain(queue.finish()));
  contents->array = type.lanes == 3 ? CLAST_TRY(resizeLastAxis(array, 3)) : std::move(array);
  return {};
}

Result<std::vector<BoundArgument>> bindArguments(command::Words assignments, const Kernel &kernel,
                                                 std::span<const uint32_t> module,
                                                 runtime::Device &device,
                                                 const command::Console &console) {
  auto arguments = Binder(kernel, module, device, console).bind(assignments);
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
