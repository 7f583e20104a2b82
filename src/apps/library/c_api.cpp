#include "clast/clast.h"

#include "apps/library/c_strings.h"
#include "clast/compiler.h"
#include "clast/formats.h"
#include "model/names.h"

#include <algorithm>
#include <memory>

namespace clast::library {
namespace {

static_assert(static_cast<int>(ArgumentKind::Local) == ClastLocal);
static_assert(static_cast<int>(ImplicitStorage::StorageBuffer) == ClastInStorageBuffer);
static_assert(static_cast<int>(Severity::Error) == ClastError);

/// A C++ result, and the C structs that point into it.
class OwningResult : public ClastResult {
public:
  explicit OwningResult(CompileResult result)
      : ClastResult{}, source(std::move(result)),
        specIds(reflection::namedSpecIds(source.reflection.specConstants)),
        logText(formatDiagnostics(source.diagnostics) + source.report) {
    succeeded = source.succeeded;
    output = source.output.c_str();
    outputSize = source.output.size();
    log = logText.c_str();
    mirror(source.diagnostics, diagnostics, diagnosticCount);

    const Reflection &from = source.reflection;
    ClastReflection &to = this->reflection;
    mirror(from.kernels, to.kernels, to.kernelCount);
    mirror(specIds, to.specConstants, to.specConstantCount);
    mirror(from.pushConstants, to.pushConstants, to.pushConstantCount);
    mirror(from.literalSamplers, to.literalSamplers, to.literalSamplerCount);
    mirror(from.relocations, to.relocations, to.relocationCount);
    mirror(from.printfStrings, to.printfStrings, to.printfStringCount);
    if (from.constants)
      to.constants = view(*from.constants);
    if (from.variables)
      to.variables = view(*from.variables);
    if (from.printfBuffer)
      to.printfBuffer = view(from.printfBuffer->binding, nullptr, from.printfBuffer->size);
    if (from.privateBuffer)
      to.privateBuffer =
          view({.descriptor = *from.privateBuffer}, nullptr,
               std::ranges::max(from.kernels, {}, &Kernel::privateBufferBytes).privateBufferBytes);
  }

  const Reflection &typedReflection() const { return source.reflection; }

private:
  template <class From, class To>
  void mirror(const std::vector<From> &items, const To *&first, size_t &count) {
    auto views = std::make_shared<std::vector<To>>();
    views->reserve(items.size());
    for (const From &item : items)
      views->push_back(view(item));
    first = views->data();
    count = views->size();
    arrays.push_back(std::move(views));
  }

  static ClastDiagnostic view(const Diagnostic &diagnostic) {
    const auto &[file, line, column] = diagnostic.location;
    return {static_cast<ClastSeverity>(diagnostic.severity), file.c_str(), line, column,
            diagnostic.message.c_str()};
  }

  static ClastArgument view(const Argument &argument) {
    return {argument.name.c_str(),
            static_cast<ClastArgumentKind>(argument.kind),
            argument.descriptor.set,
            argument.descriptor.binding,
            argument.offset,
            argument.size,
            argument.specId,
            argument.elementSize,
            argument.info ? argument.info->typeName.c_str() : nullptr};
  }

  static ClastImplicitArgument view(const ImplicitArgument &argument) {
    return {argument.ordinal,
            literal(reflection::nameOf(argument.property)),
            static_cast<ClastImplicitStorage>(argument.storage),
            argument.descriptor.set,
            argument.descriptor.binding,
            argument.offset,
            argument.specId,
            argument.defaultValue};
  }

  ClastKernel view(const Kernel &kernel) {
    ClastKernel to = {kernel.name.c_str()};
    mirror(kernel.arguments, to.arguments, to.argumentCount);
    mirror(kernel.implicitArguments, to.implicitArguments, to.implicitArgumentCount);
    if (kernel.requiredWorkGroupSize)
      std::ranges::copy(*kernel.requiredWorkGroupSize, to.requiredWorkGroupSize);
    to.usesPrintf = kernel.usesPrintf;
    to.localMemorySize = kernel.localMemorySize;
    to.maxBufferSize = kernel.maxBufferSize;
    return to;
  }

  static ClastSpecConstant view(const std::pair<std::string, uint32_t> &named) {
    return {named.first.c_str(), named.second};
  }

  static ClastPushConstant view(const PushConstant &constant) {
    return {literal(reflection::nameOf(constant.kind)), constant.offset, constant.size};
  }

  static ClastLiteralSampler view(const LiteralSampler &sampler) {
    return {sampler.descriptor.set, sampler.descriptor.binding, sampler.mask};
  }

  static ClastRelocation view(const Relocation &relocation) {
    return {relocation.objectOffset, relocation.pointerOffset, relocation.pointerSize};
  }

  static ClastPrintfString view(const PrintfString &string) {
    return {string.id, string.text.c_str(), string.argumentSizes.data(),
            string.argumentSizes.size()};
  }

  static ClastModuleBuffer view(const ModuleBufferBinding &binding, const uint8_t *bytes,
                                size_t size) {
    constexpr std::array kinds = {ClastStorageBuffer, ClastUniformBuffer, ClastPointerPushConstant};
    return {kinds[static_cast<size_t>(binding.kind)],
            binding.descriptor.set,
            binding.descriptor.binding,
            binding.offset,
            bytes,
            size};
  }

  static ClastModuleBuffer view(const ModuleData &data) {
    return view(data.binding, data.bytes.data(), data.bytes.size());
  }

  /// The names of enumerations are string literals, so they end in a zero.
  static const char *literal(std::string_view name) { return &name.front(); }

  CompileResult source;
  std::vector<std::pair<std::string, uint32_t>> specIds;
  std::string logText;
  std::vector<std::shared_ptr<void>> arrays;
};

CompileResult failure(Diagnostic reason) { return {.diagnostics = {std::move(reason)}}; }

std::vector<Source> sourcesFromC(const ClastSource *sources, size_t count) {
  std::vector<Source> copies;
  for (const ClastSource &source : std::span(sources, sources ? count : 0))
    copies.push_back({fromC(source.name), fromC(source.contents, source.size)});
  return copies;
}

CompileResult compileFromC(const ClastRequest &request) {
  Result<Options> options = parseOptions(fromC(request.options));
  if (!options)
    return failure({.message = options.error().message});
  if (request.samplerMap) {
    auto samplers = parseSamplerMap(request.samplerMap, "sampler map");
    if (!samplers)
      return failure(samplers.error());
    options->interface.samplerMap = *samplers;
  }
  return compile({sourcesFromC(request.sources, request.sourceCount),
                  sourcesFromC(request.headers, request.headerCount), *options});
}

CompileResult reflectFromC(std::span<const uint32_t> module) {
  Result<Reflection> reflection = reflect(module);
  if (!reflection)
    return failure({.message = reflection.error().message});
  return {.succeeded = true, .reflection = std::move(*reflection)};
}

/// No exception may cross into C.
template <class Make> auto orNull(Make make) -> decltype(make()) {
  try {
    return make();
  } catch (const std::exception &) {
    return nullptr;
  }
}

} // namespace
} // namespace clast::library

using namespace clast::library;

const ClastResult *clastCompile(const ClastRequest *request) {
  return orNull(
      [&] { return new OwningResult(compileFromC(request ? *request : ClastRequest{})); });
}

const ClastResult *clastReflect(const uint32_t *module, size_t wordCount) {
  return orNull([&] { return new OwningResult(reflectFromC({module, module ? wordCount : 0})); });
}

char *clastFormatReflection(const ClastResult *result, ClastFormat format) {
  if (!result)
    return nullptr;
  const clast::Reflection &reflection =
      static_cast<const OwningResult *>(result)->typedReflection();
  return orNull([&] {
    return toC(format == ClastJson            ? formatJson(reflection)
               : format == ClastDescriptorMap ? formatDescriptorMap(reflection)
                                              : formatSummary(reflection));
  });
}

void clastRelease(const ClastResult *result) { delete static_cast<const OwningResult *>(result); }

const char *clastVersion() { return clast::version(); }
