#pragma once

#include "apps/library/command/job.h"

#include <functional>

namespace clast::command {

/// What sets one compile command apart from another.
struct Dialect {
  std::string_view usage;
  /// Some defaults depend on what the command line has `asked` for, and on whether that is a
  /// device.
  std::function<void(Options &defaults, const Job &asked, bool isForDevice)> setDefaults;
  /// Its modules are for hosts that know only ClspvReflection, and no input means standard input.
  bool isClspv = false;
};

Dialect clastDialect();

/// The options that describe a device that is present, given its number or a part of its name.
using DeviceLookup = std::function<Result<Options>(const std::string &selector)>;

struct CompileSetup {
  Dialect dialect;
  /// Without it there is no `--device`.
  DeviceLookup lookUpDevice;
};

/// The job that a command line asks for, with no default for its files. Nothing if the command
/// line asked for help, which `console` has then given.
Result<std::optional<Job>> parseCompileCommand(Words words, const CompileSetup &setup,
                                               Console &console);

/// Runs `clast` or `clspv`.
Result<void> compileCommand(Words words, const CompileSetup &setup, Console &console);

} // namespace clast::command
