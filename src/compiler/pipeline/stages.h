#pragma once

#include "options/forward.h"
#include "support/diagnostics.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>

namespace llvm {
class Module;
}

namespace clast::compiler {

/// Runs the named stages of a compile until one reports an error, and keeps the report that
/// `printAfter` and `timeReport` ask for.
class Stages {
public:
  Stages(const Options &options, Diagnostics &diagnostics)
      : options(options), diagnostics(diagnostics) {}

  /// The module that is printed, and with `spirv.validate` also verified, after each stage.
  void watch(const llvm::Module *module) { watched = module; }

  void run(std::string_view name, llvm::function_ref<void()> stage);
  /// Groups the stages since the last phase under a name, which `printAfter` may give too.
  void endPhase(std::string_view name);

  /// Also warns of each name in `printAfter` that is no stage.
  std::string finishReport();

private:
  using Duration = std::chrono::duration<double, std::milli>;

  struct Time {
    std::string name;
    Duration taken;
    bool isPhase = false;
  };

  void printModule(std::string_view after);

  const Options &options;
  Diagnostics &diagnostics;
  const llvm::Module *watched = nullptr;
  std::vector<Time> times;
  /// The part of `times` that belongs to no phase yet starts here.
  size_t phaseStart = 0;
  std::string report;
};

} // namespace clast::compiler
