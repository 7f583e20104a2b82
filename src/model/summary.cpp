#include "clast/formats.h"

#include "model/instructions.h"
#include "model/names.h"
#include "model/samplers.h"
#include "support/text.h"

#include <algorithm>

namespace clast {
namespace {

using namespace reflection;
using std::to_string;

std::string padded(std::string_view text, size_t width) {
  return std::string(text) + std::string(std::max(width, text.size()) - text.size() + 2, ' ');
}

/// A name in a module may hold anything, a terminal's commands included.
std::string printable(std::string_view name) {
  std::string text;
  for (uint8_t byte : name)
    text += byte < ' ' || byte == 0x7f ? "\\x" + toHex({&byte, 1}) : std::string(1, byte);
  return text;
}

std::string place(DescriptorBinding descriptor) {
  return "set " + to_string(descriptor.set) + ", binding " + to_string(descriptor.binding);
}

std::string place(const Argument &argument) {
  if (argument.kind == ArgumentKind::Local)
    return "spec constant " + to_string(argument.specId) + " counts elements of " +
           to_string(argument.elementSize) + " bytes";
  const ArgumentForm &form = formOf(argument.kind);
  std::string text = form.hasDescriptor ? place(argument.descriptor) : "push constants";
  if (form.hasRange)
    text += ", offset " + to_string(argument.offset) + ", " + to_string(argument.size) + " bytes";
  return text;
}

std::string place(const ImplicitArgument &argument) {
  std::string offset = ", offset " + to_string(argument.offset);
  if (argument.storage == ImplicitStorage::SpecConstant)
    return "spec constant " + to_string(argument.specId) + ", default " +
           to_string(argument.defaultValue);
  if (argument.storage == ImplicitStorage::PushConstant)
    return "push constants" + offset;
  return std::string(nameOf(argument.storage)) + " at " + place(argument.descriptor) + offset;
}

std::string describeBuffer(const std::string &title, const ModuleBufferBinding &binding,
                           size_t size) {
  bool byAddress = binding.kind == ModuleBufferBinding::Kind::PointerPushConstant;
  return title + ": " + to_string(size) + " bytes, " + std::string(nameOf(binding.kind)) + " at " +
         (byAddress ? "offset " + to_string(binding.offset) : place(binding.descriptor)) + '\n';
}

std::string describeArguments(const Kernel &kernel) {
  size_t nameWidth = 0;
  size_t kindWidth = 0;
  for (const Argument &argument : kernel.arguments) {
    nameWidth = std::max(nameWidth, argument.name.size());
    kindWidth = std::max(kindWidth, nameOf(argument.kind).size());
  }
  constexpr size_t widestAlignedName = 40;
  nameWidth = std::min(nameWidth, widestAlignedName);
  std::vector<std::string> implicitLines(kernel.arguments.size());
  for (const ImplicitArgument &implicit : kernel.implicitArguments)
    implicitLines.at(implicit.ordinal) +=
        "       + " + std::string(nameOf(implicit.property)) + ": " + place(implicit) + '\n';
  std::string text;
  for (const Argument &argument : kernel.arguments)
    text += "  " + padded(to_string(argument.ordinal), 1) +
            padded(printable(argument.name), nameWidth) + padded(nameOf(argument.kind), kindWidth) +
            place(argument) +
            (argument.info ? " (" + printable(argument.info->typeName) + ")\n" : "\n") +
            implicitLines.at(argument.ordinal);
  return text;
}

std::string describe(const Kernel &kernel) {
  std::string text = "kernel " + printable(kernel.name) + '\n' + describeArguments(kernel);
  if (const auto &size = kernel.requiredWorkGroupSize)
    text += "  work-group size: " + to_string((*size)[0]) + " x " + to_string((*size)[1]) + " x " +
            to_string((*size)[2]) + '\n';
  auto addBytes = [&text](const std::string &title, uint32_t bytes) {
    if (bytes != 0)
      text += "  " + title + ": " + to_string(bytes) + " bytes\n";
  };
  addBytes("local memory", kernel.localMemorySize);
  addBytes("private memory", kernel.privateMemorySize);
  addBytes("largest buffer", kernel.maxBufferSize);
  addBytes("private buffer, for each work-item", kernel.privateBufferBytes);
  if (kernel.reachesAnyBuffer)
    text += "  may reach any buffer by its address\n";
  if (!kernel.uniformWorkGroups)
    text += "  allows non-uniform work-groups\n";
  if (kernel.usesPrintf)
    text += "  uses printf\n";
  if (kernel.checks)
    text += "  sites of checks: " + to_string(kernel.checks->sites.size()) + '\n';
  return text;
}

} // namespace

std::string formatSummary(const Reflection &reflection) {
  std::string text;
  for (const Kernel &kernel : reflection.kernels)
    text += describe(kernel);
  for (const LiteralSampler &sampler : reflection.literalSamplers)
    text += "sampler " + reflection::samplerExpression(sampler.mask) + ": " +
            place(sampler.descriptor) + '\n';
  if (const auto &constants = reflection.constants)
    text += describeBuffer("constant data", constants->binding, constants->bytes.size());
  if (const auto &variables = reflection.variables)
    text += describeBuffer("program-scope variables", variables->binding, variables->bytes.size());
  for (const NamedVariable &variable : reflection.namedVariables)
    text += "  " + printable(variable.name) + ": offset " + to_string(variable.offset) + ", " +
            to_string(variable.size) + " bytes\n";
  if (const auto &buffer = reflection.printfBuffer)
    text += describeBuffer("printf buffer", buffer->binding, buffer->size);
  if (reflection.privateBuffer)
    text += "private buffer: " + place(*reflection.privateBuffer) + '\n';
  for (const PushConstant &constant : reflection.pushConstants)
    text += "push constant " + std::string(nameOf(constant.kind)) + ": offset " +
            to_string(constant.offset) + ", " + to_string(constant.size) + " bytes\n";
  for (const auto &[name, id] : namedSpecIds(reflection.specConstants))
    text += "spec constant " + to_string(id) + ": " + name + '\n';
  return text;
}

} // namespace clast
