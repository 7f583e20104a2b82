#pragma once

#include "apps/library/command/console.h"
#include "apps/library/command/files.h"
#include "clast/compiler.h"

#include <string>
#include <vector>

namespace clast::command {

/// A file in Make's syntax that says which files an output was made from.
struct DependencyFile {
  bool wanted = false;
  /// Empty: the output's name with the ending `.d`.
  std::string path;
  /// Empty: the output.
  std::string target;
  bool phonyTargets = false;
};

/// One compile from files to files. A path that is empty is not wanted, and `-` is a standard
/// stream.
struct Job {
  Options options;
  std::vector<std::string> inputs;
  std::string samplerMap;
  std::string output;
  std::string descriptorMap;
  DependencyFile dependencies;
  /// The module is for a host that knows only ClspvReflection.
  bool forClspvHost = false;
};

/// Replaces each `@FILE` by the words in that file.
Result<std::vector<std::string>> expandResponseFiles(Words words, Files &files);

/// Reads the job's inputs and compiles them. Shows diagnostics and reports, and writes no file.
Result<CompileResult> compileInputs(Job &job, Files &files, const Console &console);

/// Compiles, and writes every output or none.
Result<void> runJob(Job job, Files &files, const Console &console);

/// Refuses a module that would mislead a host that knows only ClspvReflection.
Result<void> checkFitsClspvReflection(const Reflection &reflection);

/// Reads a SPIR-V module in either byte order.
Result<std::vector<uint32_t>> readModule(const std::string &path, Files &files);

} // namespace clast::command
