#pragma once

#include "apps/command/job.h"

#include <functional>

namespace clast::command {

/// Whose defaults a command line has.
enum class Dialect { Clast, Clspv };

/// The options that describe a device that is present, given its number or a part of its name.
using DeviceLookup = std::function<Result<Options>(const std::string &selector)>;

struct CompileSetup {
  Dialect dialect = Dialect::Clast;
  /// Without it there is no `--device`.
  DeviceLookup lookUpDevice;
  /// The caller has a sampler map or wants a descriptor map, whatever the options say.
  bool usesMaps = false;
};

/// The job that a command line asks for, with no default for its files. Nothing if the command
/// line asked for help, which `console` has then given.
Result<std::optional<Job>> parseCompileCommand(Words words, const CompileSetup &setup,
                                               Console &console);

/// Runs `clast` or `clspv`.
Result<void> compileCommand(Words words, const CompileSetup &setup, Console &console);

} // namespace clast::command
