#include "clspv/Compiler.h"

#include "apps/compat/commands.h"
#include "apps/library/c_strings.h"
#include "clast/formats.h"
#include "clast/options.h"
#include "clspv/Sampler.h"
#include "model/descriptor_map.h"
#include "model/names.h"
#include "model/samplers.h"
#include "support/text.h"
#include "support/try.h"

#include <algorithm>
#include <array>
#include <ostream>

namespace clspv {
namespace {

using namespace clast;
using version0::DescriptorMapEntry;
using Headers = std::vector<std::pair<std::string, std::string>>;

/// In the order of `ArgumentKind`.
constexpr std::array argKinds = {ArgKind::Buffer,
                                 ArgKind::BufferUBO,
                                 ArgKind::Pod,
                                 ArgKind::PodUBO,
                                 ArgKind::PodPushConstant,
                                 ArgKind::PointerPushConstant,
                                 ArgKind::PointerUBO,
                                 ArgKind::SampledImage,
                                 ArgKind::StorageImage,
                                 ArgKind::UniformTexelBuffer,
                                 ArgKind::StorageTexelBuffer,
                                 ArgKind::Sampler,
                                 ArgKind::Local};
/// In the order of `ModuleBufferBinding::Kind`.
constexpr std::array constantKinds = {ArgKind::Buffer, ArgKind::BufferUBO,
                                      ArgKind::PointerPushConstant};

template <class Kind, size_t Count>
Kind fromArgKind(const std::array<ArgKind, Count> &kinds, ArgKind kind) {
  return static_cast<Kind>((std::ranges::find(kinds, kind) - kinds.begin()) % Count);
}

/// One compile from strings, with clspv's defaults.
class Call {
public:
  /// Only the older form has a sampler map, if only an empty one.
  Call(const std::vector<std::string> &programs, const Headers &headers, const std::string &options,
       const std::string *samplerMap = nullptr) {
    for (const std::string &program : programs) {
      std::string number = programs.size() > 1 ? std::to_string(request.sources.size()) : "";
      request.sources.push_back({"source" + number + ".cl", program});
    }
    for (const auto &[name, contents] : headers)
      request.headers.push_back({name, contents});
    Result<void> outcome = run(options, samplerMap);
    succeeded = static_cast<bool>(outcome);
    if (!outcome && !outcome.error().message.empty())
      messages += formatDiagnostics({{.message = outcome.error().message}});
  }

  int deliver(std::vector<uint32_t> *output, std::string *log) const {
    if (log)
      *log = messages;
    else
      command::Console::log(messages);
    if (!succeeded || !output)
      return EXIT_FAILURE;
    output->assign((result.output.size() + sizeof(uint32_t) - 1) / sizeof(uint32_t), 0);
    std::ranges::copy(result.output, reinterpret_cast<char *>(output->data()));
    return EXIT_SUCCESS;
  }

  std::vector<DescriptorMapEntry> entries() const {
    const Reflection &module = result.reflection;
    const std::vector<uint32_t> &mapped = request.options.interface.samplerMap;
    std::vector<DescriptorMapEntry> rows;
    auto add = [&rows](DescriptorMapEntry::Kind kind, DescriptorBinding place) -> auto & {
      return rows.emplace_back(DescriptorMapEntry{kind, place.set, place.binding});
    };
    for (const auto &[descriptor, mask] : module.literalSamplers)
      add(DescriptorMapEntry::Sampler, descriptor).sampler_data = {
          mask, std::ranges::count(mapped, mask) != 0};
    if (const auto &data = module.constants)
      add(DescriptorMapEntry::Constant, data->binding.descriptor).constant_data = {
          constantKinds[static_cast<size_t>(data->binding.kind)], toHex(data->bytes)};
    for (const Kernel &kernel : module.kernels)
      for (const Argument *argument : reflection::argumentsInMapOrder(kernel))
        add(DescriptorMapEntry::KernelArg, argument->descriptor).kernel_arg_data = {
            kernel.name,       argument->name,
            argument->ordinal, argKinds[static_cast<size_t>(argument->kind)],
            argument->specId,  argument->elementSize,
            argument->offset,  argument->size};
    return rows;
  }

  CompileResult result;
  std::string messages;
  bool succeeded = false;

private:
  void warn(std::string message) {
    messages += formatDiagnostics({{Severity::Warning, {}, std::move(message)}});
  }

  Result<void> readSamplerMap(const std::string *given, const std::string &path) {
    bool isGiven = given && !given->empty();
    if (isGiven && !path.empty())
      warn("-samplermap is ignored, because the call has a sampler map");
    if (!isGiven && path.empty())
      return {};
    std::string fileText;
    if (!isGiven) {
      CLAST_TRY_ASSIGN(fileText, command::Files().read(path));
    }
    auto samplers =
        isGiven ? parseSamplerMap(*given, "sampler map") : parseSamplerMap(fileText, path);
    if (!samplers) {
      messages += formatDiagnostics({samplers.error()});
      return command::alreadyReported;
    }
    request.options.interface.samplerMap = *samplers;
    return {};
  }

  Result<void> run(const std::string &options, const std::string *samplerMap) {
    command::Console console("clspv");
    command::CompileSetup setup = {compat::clspvDialect(samplerMap != nullptr)};
    CLAST_TRY_ASSIGN(std::vector<std::string> words, target::splitWords(options));
    CLAST_TRY_ASSIGN(std::optional<command::Job> job, parseCompileCommand(words, setup, console));
    if (!job)
      return Error{"the options ask for help, and not for a compile"};
    for (const std::string &input : job->inputs)
      warn(inQuotes(input) + " is ignored, because the call has the source");
    if (!job->output.empty())
      warn("-o is ignored, because the call returns the output");
    if (!job->descriptorMap.empty())
      warn("-descriptormap is ignored, because the call writes no file");
    request.options = job->options;
    CLAST_TRY(readSamplerMap(samplerMap, job->samplerMap));
    result = compile(request);
    messages += formatDiagnostics(result.diagnostics) + result.report;
    if (!result.succeeded)
      return command::alreadyReported;
    return command::checkFitsClspvReflection(result.reflection);
  }

  CompileRequest request;
};

std::string rowOf(const DescriptorMapEntry &entry) {
  DescriptorBinding descriptor = {entry.descriptor_set, entry.binding};
  if (entry.kind == DescriptorMapEntry::Sampler)
    return reflection::samplerRow({descriptor, entry.sampler_data.mask},
                                  entry.sampler_data.from_sampler_map);
  if (entry.kind == DescriptorMapEntry::Constant) {
    const auto &[kind, hexBytes] = entry.constant_data;
    return reflection::dataRow(
        "constant", {fromArgKind<ModuleBufferBinding::Kind>(constantKinds, kind), descriptor},
        hexBytes);
  }
  const DescriptorMapEntry::KernelArgData &data = entry.kernel_arg_data;
  return reflection::argumentRow(data.kernel_name,
                                 {data.arg_name, data.arg_ordinal,
                                  fromArgKind<ArgumentKind>(argKinds, data.arg_kind), descriptor,
                                  data.pod_offset, data.pod_arg_size, data.local_spec_id,
                                  data.local_element_size});
}

} // namespace

std::ostream &version0::operator<<(std::ostream &stream, const DescriptorMapEntry &entry) {
  return stream << rowOf(entry);
}

const char *GetArgKindName(ArgKind kind) {
  return &reflection::nameOf(fromArgKind<ArgumentKind>(argKinds, kind)).front();
}

ArgKind GetArgKindFromName(const std::string &name) {
  const auto *found = std::ranges::find(argKinds, name, GetArgKindName);
  return found == argKinds.end() ? ArgKind::Buffer : *found;
}

const char *GetSamplerCoordsName(uint32_t mask) {
  return reflection::samplerModeName(mask, kSamplerNormalizedCoordsMask);
}

const char *GetSamplerAddressingModeName(uint32_t mask) {
  return reflection::samplerModeName(mask, kSamplerAddressMask);
}

const char *GetSamplerFilteringModeName(uint32_t mask) {
  return reflection::samplerModeName(mask, kSamplerFilterMask);
}

int Compile(int argc, const char *const argv[]) {
  command::Console console("clspv");
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  return console.finish(compileCommand(words, {compat::clspvDialect()}, console));
}

int CompileFromSourcesStringWithHeaders(const std::vector<std::string> &programs,
                                        const Headers &headers, const std::string &options,
                                        std::vector<uint32_t> *output, std::string *log) {
  return Call(programs, headers, options).deliver(output, log);
}

int CompileFromSourcesString(const std::vector<std::string> &programs, const std::string &options,
                             std::vector<uint32_t> *output, std::string *log) {
  return Call(programs, {}, options).deliver(output, log);
}

int CompileFromSourceString(const std::string &program, const std::string &,
                            const std::string &options, std::vector<uint32_t> *output,
                            std::string *log) {
  return Call({program}, {}, options).deliver(output, log);
}

int CompileFromSourceString(const std::string &program, const std::string &samplerMap,
                            const std::string &options, std::vector<uint32_t> *output,
                            std::vector<DescriptorMapEntry> *entries) {
  Call call({program}, {}, options, &samplerMap);
  if (call.succeeded && entries)
    *entries = call.entries();
  return call.deliver(output, nullptr);
}

} // namespace clspv

ClspvError clspvCompileFromSourcesString(size_t count, const size_t *sizes, const char **programs,
                                         const char *options, char **output, size_t *outputSize,
                                         char **log) try {
  using namespace clast::library;
  if (log)
    *log = nullptr;
  if (output)
    *output = nullptr;
  if (count == 0 || !programs || !output || !outputSize ||
      std::count(programs, programs + count, nullptr) != 0)
    return CLSPV_INVALID_ARG;
  *outputSize = 0;
  std::vector<std::string> sources(count);
  for (size_t i = 0; i < count; ++i)
    sources[i] = fromC(programs[i], sizes ? sizes[i] : 0);
  clspv::Call call(sources, {}, fromC(options));
  if (log)
    *log = toC(call.messages);
  if (!call.succeeded)
    return CLSPV_ERROR;
  *output = toC(call.result.output);
  if (!*output || (log && !*log))
    return CLSPV_OUT_OF_HOST_MEM;
  *outputSize = call.result.output.size();
  return CLSPV_SUCCESS;
} catch (const std::exception &) {
  return CLSPV_OUT_OF_HOST_MEM;
}
