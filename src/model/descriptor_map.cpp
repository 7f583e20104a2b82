#include "model/descriptor_map.h"

#include "clast/formats.h"
#include "model/instructions.h"
#include "model/names.h"
#include "model/samplers.h"
#include "support/text.h"

#include <algorithm>

namespace clast {
namespace reflection {
namespace {

std::string field(std::string_view key, uint32_t value) {
  return "," + std::string(key) + "," + std::to_string(value);
}

/// A value that holds a separator is quoted as RFC 4180 has it.
std::string field(std::string_view key, std::string_view value) {
  std::string text = key.empty() ? "," : "," + std::string(key) + ",";
  if (value.find_first_of(",\"\r\n") == std::string_view::npos)
    return text.append(value);
  text += '"';
  for (char letter : value)
    text.append(letter == '"' ? 2 : 1, letter);
  return text + '"';
}

std::string fields(DescriptorBinding descriptor) {
  return field("descriptorSet", descriptor.set) + field("binding", descriptor.binding);
}

std::string fields(const ModuleBufferBinding &binding) {
  bool byAddress = binding.kind == ModuleBufferBinding::Kind::PointerPushConstant;
  return (byAddress ? field("offset", binding.offset) : fields(binding.descriptor)) +
         field("kind", nameOf(binding.kind));
}

std::string implicitRow(const Kernel &kernel, const ImplicitArgument &argument) {
  std::string row =
      "implicit" + field("kernel", kernel.name) + field("argOrdinal", argument.ordinal) +
      field("property", nameOf(argument.property)) + field("kind", nameOf(argument.storage));
  if (argument.storage == ImplicitStorage::SpecConstant)
    return row + field("spec_id", argument.specId) + field("default", argument.defaultValue);
  if (argument.storage != ImplicitStorage::PushConstant)
    row += fields(argument.descriptor);
  return row + field("offset", argument.offset);
}

/// Values that are not clustered have bindings of their own, among those of the other arguments.
bool valuesAreClustered(const Kernel &kernel) {
  uint32_t lastBinding = 0;
  for (const Argument &argument : kernel.arguments)
    if (formOf(argument.kind).hasDescriptor)
      lastBinding = std::max(lastBinding, argument.descriptor.binding);
  return std::ranges::all_of(kernel.arguments, [&](const Argument &argument) {
    const ArgumentForm &form = formOf(argument.kind);
    return !form.hasRange || !form.hasDescriptor || argument.descriptor.binding == lastBinding;
  });
}

} // namespace

std::string samplerRow(const LiteralSampler &sampler, bool alphabetical) {
  return "sampler," + std::to_string(sampler.mask) + ",samplerExpr,\"" +
         reflection::samplerExpression(sampler.mask, alphabetical) + '"' +
         fields(sampler.descriptor);
}

std::string argumentRow(const std::string &kernelName, const Argument &argument) {
  const ArgumentForm &form = formOf(argument.kind);
  std::string row = "kernel" + field("", kernelName) + field("arg", argument.name) +
                    field("argOrdinal", argument.ordinal);
  if (argument.kind == ArgumentKind::Local)
    return row + field("argKind", form.name) + field("arrayElemSize", argument.elementSize) +
           field("arrayNumElemSpecId", argument.specId);
  if (form.hasDescriptor)
    row += fields(argument.descriptor);
  row += field("offset", argument.offset) + field("argKind", form.name);
  return form.hasRange ? row + field("argSize", argument.size) : row;
}

std::string dataRow(std::string_view title, const ModuleBufferBinding &binding,
                    const std::string &hexBytes) {
  return std::string(title) + fields(binding) + field("hexbytes", hexBytes);
}

std::vector<const Argument *> argumentsInMapOrder(const Kernel &kernel) {
  std::vector<const Argument *> arguments;
  bool clustered = valuesAreClustered(kernel);
  for (bool late : {false, true})
    for (const Argument &argument : kernel.arguments)
      if (late == (clustered && formOf(argument.kind).hasRange))
        arguments.push_back(&argument);
  return arguments;
}

} // namespace reflection

std::string formatDescriptorMap(const Reflection &module,
                                std::span<const uint32_t> alphabeticalSamplers) {
  using namespace reflection;
  std::string map;
  auto add = [&map](const std::string &row) { map.append(row) += '\n'; };
  for (const LiteralSampler &sampler : module.literalSamplers)
    add(samplerRow(sampler, std::ranges::count(alphabeticalSamplers, sampler.mask) != 0));
  if (module.constants)
    add(dataRow("constant", module.constants->binding, toHex(module.constants->bytes)));
  if (module.variables)
    add(dataRow("variables", module.variables->binding, toHex(module.variables->bytes)));
  for (const Relocation &relocation : module.relocations)
    add("relocation" + field("objectOffset", relocation.objectOffset) +
        field("pointerOffset", relocation.pointerOffset) + field("size", relocation.pointerSize));
  if (module.printfBuffer)
    add("printf_buffer" + fields(module.printfBuffer->binding) +
        field("size", module.printfBuffer->size));
  for (const Kernel &kernel : module.kernels) {
    add("kernel_decl" + field("", kernel.name));
    for (const Argument *argument : argumentsInMapOrder(kernel))
      add(argumentRow(kernel.name, *argument));
    for (const ImplicitArgument &argument : kernel.implicitArguments)
      add(implicitRow(kernel, argument));
    if (module.privateBuffer && kernel.privateBufferBytes != 0)
      add("private_buffer" + field("kernel", kernel.name) + fields(*module.privateBuffer) +
          field("bytesPerWorkItem", kernel.privateBufferBytes));
  }
  for (const PushConstant &constant : module.pushConstants)
    add("pushconstant" + field("name", nameOf(constant.kind)) + field("offset", constant.offset) +
        field("size", constant.size));
  for (const auto &[name, id] : namedSpecIds(module.specConstants))
    add("spec_constant," + name + field("spec_id", id));
  return map;
}

} // namespace clast
