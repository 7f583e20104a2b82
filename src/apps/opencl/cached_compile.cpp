// A cache entry holds the output, the log, and the path and state of each file that they depend on.

#include "apps/opencl/cached_compile.h"

#include "apps/opencl/environment.h"
#include "apps/opencl/record.h"
#include "support/os/files.h"
#include "support/text.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace clast::opencl {
namespace {

namespace fs = std::filesystem;

std::string describeLibrary() {
  Dl_info library{};
  struct stat file{};
  std::string text = version();
  if (dladdr(reinterpret_cast<void *>(&describeLibrary), &library) &&
      stat(library.dli_fname, &file) == 0)
    for (int64_t number : {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec})
      text += ' ' + std::to_string(number);
  return text;
}

std::string keyFor(const runtime::Device &device, const CompileRequest &request,
                   std::string_view optionText) {
  // Builds of one version differ, so the library's file stands for the compiler.
  static const auto *compiler = new std::string(describeLibrary());
  const Options &options = request.options;
  std::string settings;
  for (size_t number :
       {size_t(options.outputFormat), size_t(options.inputLanguage),
        size_t(options.interface.flatImages), size_t(options.interface.physicalStorageBuffers),
        size_t(options.spirv.validate), request.sources.size()})
    settings += std::to_string(number) + ' ';
  for (auto [id, bits] : options.spirv.specConstants)
    settings += std::to_string(id) + '=' + std::to_string(bits) + ' ';

  std::string identity = device.adapter().identity();
  std::vector<std::string_view> fields{"program", *compiler, identity, optionText, settings};
  for (const std::vector<Source> *files : {&request.sources, &request.headers})
    for (const Source &file : *files)
      fields.insert(fields.end(), {file.name, file.contents});
  return joinFields(fields);
}

/// Whether text can make a result depend on more than the files that were included.
bool looksOutside(std::string_view text) {
  return std::ranges::any_of(std::array{"__has_include", "__DATE__", "__TIME"},
                             [&](const char *name) { return text.find(name) != text.npos; });
}

std::string stateOf(const std::string &path) {
  Result<std::string> contents = readFile(path);
  return contents ? toHex(runtime::digestOf(*contents)) : "absent";
}

/// The included files, and the places where a new file would hide one of them. Relative paths stay
/// so, which makes another working folder a change like any other.
std::set<std::string> pathsToWatch(const std::vector<std::string> &included,
                                   std::vector<std::string> folders) {
  folders.emplace_back(".");
  // A quoted name is looked for beside the file that includes it, too.
  std::set<std::string> searched(folders.begin(), folders.end());
  for (const std::string &file : included)
    searched.insert(fs::path(file).parent_path());
  std::set<std::string> paths(included.begin(), included.end());
  std::error_code ignored;
  for (const std::string &file : included) {
    for (const std::string &home : folders) {
      fs::path name = fs::absolute(file, ignored)
                          .lexically_normal()
                          .lexically_relative(fs::absolute(home, ignored).lexically_normal());
      if (!name.empty() && *name.begin() != "..")
        for (const std::string &folder : searched)
          paths.insert(fs::path(folder) / name);
    }
  }
  return paths;
}

std::optional<Compiled> load(const runtime::DiskCache &cache, const std::string &key) {
  std::optional<std::string> entry = cache.load(key);
  auto fields = entry ? splitFields(*entry) : std::nullopt;
  if (!fields || fields->empty() || fields->size() % 2 != 0)
    return std::nullopt;
  for (size_t index = 2; index < fields->size(); index += 2)
    if (stateOf(std::string((*fields)[index])) != (*fields)[index + 1])
      return std::nullopt;
  return Compiled{true, std::string((*fields)[0]), std::string((*fields)[1])};
}

bool isRepeatable(const CompileRequest &request, const CompileResult &result,
                  fs::file_time_type start) {
  auto sourceLooksOutside = [](const Source &source) { return looksOutside(source.contents); };
  auto fileIsUnsafe = [&](const std::string &path) {
    std::error_code error;
    Result<std::string> contents = readFile(path);
    return !contents || looksOutside(*contents) || fs::last_write_time(path, error) >= start;
  };
  return result.report.empty() &&
         std::ranges::none_of(request.options.language.defines, looksOutside) &&
         std::ranges::none_of(request.sources, sourceLooksOutside) &&
         std::ranges::none_of(request.headers, sourceLooksOutside) &&
         std::ranges::none_of(result.includedFiles, fileIsUnsafe);
}

void store(runtime::DiskCache &cache, const std::string &key, const Compiled &compiled,
           const std::set<std::string> &paths) {
  std::string entry = joinFields({compiled.output, compiled.log});
  for (const std::string &path : paths)
    entry += joinFields({path, stateOf(path)});
  cache.store(key, entry);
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
  auto start = fs::file_time_type::clock::now();
  CompileResult result = compile(request);
  Compiled compiled{result.succeeded, std::move(result.output),
                    formatDiagnostics(result.diagnostics) + result.report};
  if (compiled.succeeded && cache.isEnabled() && isRepeatable(request, result, start))
    store(cache, key, compiled,
          pathsToWatch(result.includedFiles, request.options.language.includeDirectories));
  return compiled;
}

} // namespace

Compiled compileThroughCache(runtime::Device &device, const CompileRequest &request,
                             std::string_view optionText) {
  std::string key = keyFor(device, request, optionText);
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
