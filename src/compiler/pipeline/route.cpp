#include "compiler/pipeline/route.h"

#include "clast/options.h"
#include "compiler/pipeline/stages.h"
#include "support/diagnostics.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace clast::compiler {

using llvm::is_contained;

void Route::phase(std::string_view name, std::function<void()> verify) {
  phases.push_back({name, "verify-" + std::string(name), std::move(verify), {}});
}

void Route::add(std::string_view name, Needs needs, std::function<void()> run) {
  phases.back().passes.push_back({name, std::move(needs), std::move(run)});
}

std::vector<std::string_view> Route::choosePasses() const {
  std::vector<std::string_view> chosen(options.runPasses.begin(), options.runPasses.end());
  for (const Phase &phase : llvm::reverse(phases))
    for (const Pass &pass : llvm::reverse(phase.passes)) {
      if (is_contained(chosen, phase.name))
        chosen.push_back(pass.name);
      if (is_contained(chosen, pass.name))
        llvm::append_range(chosen, pass.needed);
    }

  std::vector<std::string> known;
  std::string listing;
  for (const Phase &phase : phases) {
    std::vector<std::string> names;
    names.reserve(phase.passes.size() + 1);
    for (const Pass &pass : phase.passes)
      names.emplace_back(pass.name);
    if (phase.verify)
      names.push_back(phase.verifierName);
    listing.append("\n  ").append(phase.name).append(": ").append(join(names, ", "));
    llvm::append_range(known, names);
    known.emplace_back(phase.name);
  }
  for (std::string_view name : chosen)
    if (!is_contained(known, name))
      diagnostics.error({}, "there is no pass " + inQuotes(name) + " for this target" +
                                suggestion(name, known) +
                                "\nThe phases and their passes are:" + listing);
  return chosen;
}

void Route::run() {
  const bool runsAll = options.runPasses.empty();
  const std::vector<std::string_view> chosen =
      runsAll ? std::vector<std::string_view>() : choosePasses();
  for (const Phase &phase : phases) {
    for (const Pass &pass : phase.passes)
      if (runsAll || is_contained(chosen, pass.name))
        stages.run(pass.name, pass.run);
    if (phase.verify &&
        (runsAll ? options.spirv.validate : is_contained(chosen, phase.verifierName)))
      stages.run(phase.verifierName, phase.verify);
    stages.endPhase(phase.name);
  }
}

} // namespace clast::compiler
