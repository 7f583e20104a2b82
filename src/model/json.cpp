#include "clast/formats.h"

#include "model/instructions.h"
#include "model/names.h"
#include "model/samplers.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

namespace clast {
namespace {

using namespace reflection;
using Json = nlohmann::ordered_json;

/// Members may be added within a version. Any other change needs the next one.
constexpr int formatVersion = 1;

void addDescriptor(Json &json, DescriptorBinding descriptor) {
  json["set"] = descriptor.set;
  json["binding"] = descriptor.binding;
}

Json toJson(const Argument &argument) {
  Json json = {
      {"name", argument.name}, {"ordinal", argument.ordinal}, {"kind", nameOf(argument.kind)}};
  if (formOf(argument.kind).hasDescriptor)
    addDescriptor(json, argument.descriptor);
  if (formOf(argument.kind).hasRange)
    json.update({{"offset", argument.offset}, {"size", argument.size}});
  if (argument.kind == ArgumentKind::Local)
    json.update({{"specId", argument.specId}, {"elementSize", argument.elementSize}});
  if (argument.info)
    json.update({{"typeName", argument.info->typeName},
                 {"addressQualifier", argument.info->addressQualifier},
                 {"accessQualifier", argument.info->accessQualifier},
                 {"typeQualifier", argument.info->typeQualifier}});
  return json;
}

Json toJson(const ImplicitArgument &argument) {
  Json json = {{"ordinal", argument.ordinal},
               {"property", nameOf(argument.property)},
               {"kind", nameOf(argument.storage)}};
  if (argument.storage >= ImplicitStorage::UniformBuffer)
    addDescriptor(json, argument.descriptor);
  if (argument.storage == ImplicitStorage::SpecConstant)
    json["specId"] = argument.specId;
  else
    json["offset"] = argument.offset;
  json["default"] = argument.defaultValue;
  return json;
}

Json toJson(const PushConstant &constant) {
  return {{"name", nameOf(constant.kind)}, {"offset", constant.offset}, {"size", constant.size}};
}

Json toJson(const LiteralSampler &sampler) {
  Json json = {{"mask", sampler.mask}, {"expression", reflection::samplerExpression(sampler.mask)}};
  addDescriptor(json, sampler.descriptor);
  return json;
}

Json toJson(const ModuleBufferBinding &binding, size_t size) {
  Json json = {{"kind", nameOf(binding.kind)}};
  if (binding.kind == ModuleBufferBinding::Kind::PointerPushConstant)
    json["offset"] = binding.offset;
  else
    addDescriptor(json, binding.descriptor);
  json["size"] = size;
  return json;
}

Json toJson(const ModuleData &data) {
  Json json = toJson(data.binding, data.bytes.size());
  json["hexBytes"] = toHex(data.bytes);
  return json;
}

Json toJson(const Relocation &relocation) {
  return {{"objectOffset", relocation.objectOffset},
          {"pointerOffset", relocation.pointerOffset},
          {"pointerSize", relocation.pointerSize}};
}

Json toJson(const PrintfString &string) {
  return {{"id", string.id}, {"text", string.text}, {"argumentSizes", string.argumentSizes}};
}

Json toJson(const Kernel &kernel);

template <class T> Json toJson(const std::vector<T> &items) {
  Json json = Json::array();
  for (const T &item : items)
    json.push_back(toJson(item));
  return json;
}

Json toJson(const Kernel &kernel) {
  Json json = {{"name", kernel.name},
               {"attributes", kernel.attributes},
               {"arguments", toJson(kernel.arguments)},
               {"implicitArguments", toJson(kernel.implicitArguments)},
               {"usesPrintf", kernel.usesPrintf},
               {"uniformWorkGroups", kernel.uniformWorkGroups},
               {"localMemorySize", kernel.localMemorySize},
               {"privateMemorySize", kernel.privateMemorySize}};
  if (kernel.requiredWorkGroupSize)
    json["requiredWorkGroupSize"] = *kernel.requiredWorkGroupSize;
  if (kernel.maxBufferSize != 0)
    json["maxBufferSize"] = kernel.maxBufferSize;
  if (kernel.reachesAnyBuffer)
    json["reachesAnyBuffer"] = true;
  if (kernel.mayFail)
    json["mayFail"] = true;
  if (kernel.checks)
    json["checked"] = true;
  if (kernel.ignoresWorkGroups)
    json["ignoresWorkGroups"] = true;
  if (!kernel.variantOf.empty())
    json["variantOf"] = kernel.variantOf;
  if (kernel.privateBufferBytes != 0)
    json["privateBufferBytes"] = kernel.privateBufferBytes;
  return json;
}

} // namespace

std::string formatJson(const Reflection &reflection) {
  Json specIds = Json::object();
  for (const auto &[name, id] : namedSpecIds(reflection.specConstants))
    specIds[name] = id;
  Json json = {{"format", "clast-reflection"},
               {"version", formatVersion},
               {"kernels", toJson(reflection.kernels)},
               {"specConstants", specIds},
               {"pushConstants", toJson(reflection.pushConstants)},
               {"literalSamplers", toJson(reflection.literalSamplers)},
               {"relocations", toJson(reflection.relocations)},
               {"printfStrings", toJson(reflection.printfStrings)}};
  if (reflection.constants)
    json["constants"] = toJson(*reflection.constants);
  if (reflection.variables)
    json["variables"] = toJson(*reflection.variables);
  for (const NamedVariable &variable : reflection.namedVariables)
    json["namedVariables"].push_back(
        {{"name", variable.name}, {"offset", variable.offset}, {"size", variable.size}});
  if (reflection.printfBuffer)
    json["printfBuffer"] = toJson(reflection.printfBuffer->binding, reflection.printfBuffer->size);
  if (reflection.privateBuffer)
    addDescriptor(json["privateBuffer"], *reflection.privateBuffer);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace clast
