#pragma once

#include "clast/diagnostic.h"
#include "clast/export.h"
#include "clast/options.h"
#include "clast/reflection.h"

#include <cstdint>
#include <string>
#include <vector>

namespace clast {

/// A file held in memory: OpenCL C, LLVM IR as text or bitcode, or SPIR-V.
struct Source {
  std::string name;
  std::string contents;
};

struct CompileRequest {
  /// Linked into one module.
  std::vector<Source> sources;
  /// Found by `#include` under their names, ahead of the include directories.
  std::vector<Source> headers;
  Options options;
};

/// A path that a compile asked the disk about, and the answer.
struct FileLookup {
  std::string path;
  /// It asked for the contents, and not only for what is there.
  bool reads = false;
  /// "nothing", "a folder", "a file", or a digest of the contents.
  std::string found;
  /// Equal for the lookups of one compile that led to the same file or folder.
  std::string identity;
};

/// All that a result depends on, beside its request.
struct Dependencies {
  std::vector<FileLookup> lookups;
  /// The program read the clock, a pipe or a device.
  bool unrepeatable = false;
};

struct CompileResult {
  bool succeeded = false;
  /// The bytes of the output, in `Options::outputFormat`.
  std::string output;
  /// For a Vulkan module.
  Reflection reflection;
  std::vector<Diagnostic> diagnostics;
  /// The files that were read from disk, in order of first use.
  std::vector<std::string> includedFiles;
  /// What `printAfter` and `timeReport` asked for.
  std::string report;
  Dependencies dependencies;

  /// The output as words, for `OutputFormat::Spirv`.
  CLAST_API std::vector<uint32_t> words() const;
};

/// Compiles and links a program. Any number of threads may call it at once.
CLAST_API CompileResult compile(const CompileRequest &request);

/// The OpenCL extensions (`cl_*`) and OpenCL C features (`__opencl_c_*`) that the options offer.
CLAST_API std::vector<std::string> supportedFeatures(const Options &options);

/// Clast's version, such as "0.1.0".
CLAST_API const char *version();

} // namespace clast
