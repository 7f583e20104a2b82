#include "apps/opencl/cached_compile.h"

#include "apps/opencl/environment.h"
#include "clast/options.h"
#include "compiler/import/opencl_c/dependencies.h"
#include "compiler/pipeline/worker/message.h"
#include "support/os/files.h"
#include "support/os/shared_libraries.h"
#include "support/text.h"

#include <filesystem>

namespace clast::opencl {
namespace {

namespace fs = std::filesystem;

std::string describeLibrary() {
  const std::filesystem::path library = os::ownLibraryPath();
  std::error_code ignored;
  return std::string(version()) + ' ' + std::to_string(file_size(library, ignored)) + ' ' +
         std::to_string(last_write_time(library, ignored).time_since_epoch().count());
}

struct Entry {
  Compiled compiled;
  Dependencies dependencies;
};

std::string keyFor(const CompileRequest &request) {
  // Builds of one version differ, so the library's file stands for the compiler.
  static const auto *compiler = new std::string(describeLibrary());
  std::string key = "program of " + *compiler + '\n';
  worker::encode(key, request);
  return key;
}

std::optional<Compiled> load(const runtime::DiskCache &cache, const std::string &key) {
  const std::string bytes = cache.load(key).value_or("");
  worker::Decoder decoder(bytes);
  auto entry = decoder.read<Entry>();
  if (!decoder.isComplete() || !frontend::stillHold(entry.dependencies))
    return std::nullopt;
  return std::move(entry.compiled);
}

void dump(const CompileRequest &request, std::string_view optionText, const std::string &key,
          const Compiled &compiled) {
  const std::string &folder = environment().dumpFolder;
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  std::string stem = folder + '/' + toHex(runtime::digestOf(key)).substr(0, 12);
  std::string log = "options: " + std::string(optionText) + '\n' + compiled.log;
  std::vector<OutputFile> files{{stem + ".log", log}};
  for (const Source &source : request.sources)
    files.push_back({stem + '-' + source.name, source.contents});
  if (compiled.succeeded)
    files.push_back({stem + (request.options.outputFormat == OutputFormat::Spirv ? ".spv" : ".bc"),
                     compiled.output});
  if (Result<void> written = writeFiles(files); !written)
    opencl::log(LogLevel::Warnings, written.error().message);
}

Compiled compileAndStore(runtime::DiskCache &cache, const CompileRequest &request,
                         const std::string &key) {
  CompileResult result = compile(request);
  Entry entry{{result.succeeded, std::move(result.output),
               formatDiagnostics(result.diagnostics) + result.report},
              std::move(result.dependencies)};
  if (result.succeeded && result.report.empty() && !entry.dependencies.unrepeatable) {
    std::string bytes;
    worker::encode(bytes, entry);
    cache.store(key, bytes);
  }
  return std::move(entry.compiled);
}

} // namespace

Compiled compileThroughCache(runtime::Device &device, const CompileRequest &request,
                             std::string_view optionText) {
  std::string key = keyFor(request);
  std::optional<Compiled> compiled = load(device.cache(), key);
  log(LogLevel::Everything,
      (compiled ? "found in the cache: '" : "compiling with '") + std::string(optionText) + "'");
  if (!compiled)
    compiled = compileAndStore(device.cache(), request, key);
  if (!environment().dumpFolder.empty())
    dump(request, optionText, key, *compiled);
  return *compiled;
}

} // namespace clast::opencl
