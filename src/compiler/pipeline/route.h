#pragma once

#include "options/forward.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clast {
class Diagnostics;
}

namespace clast::compiler {

class Stages;

/// The earlier passes or phases that hand a pass more than the IR. `--run-pass` runs them too.
using Needs = std::vector<std::string_view>;

/// The passes of a compile in order, grouped into phases. A phase ends in a verifier of what it
/// promises, which runs with `--validate`.
class Route {
public:
  Route(const Options &options, Stages &stages, Diagnostics &diagnostics)
      : options(options), stages(stages), diagnostics(diagnostics) {}

  /// Starts a phase, to which the next passes belong.
  void phase(std::string_view name, std::function<void()> verify = {});
  void add(std::string_view name, std::function<void()> run) { add(name, {}, std::move(run)); }
  void add(std::string_view name, Needs needs, std::function<void()> run);

  /// Runs every pass, or those that `Options::runPasses` names, until one reports an error.
  void run();

private:
  struct Pass {
    std::string_view name;
    Needs needed;
    std::function<void()> run;
  };
  struct Phase {
    std::string_view name;
    std::string verifierName;
    std::function<void()> verify;
    std::vector<Pass> passes;
  };

  /// What `Options::runPasses` names, with all that it needs. Reports unknown names.
  std::vector<std::string_view> choosePasses() const;

  const Options &options;
  Stages &stages;
  Diagnostics &diagnostics;
  std::vector<Phase> phases;
};

} // namespace clast::compiler
