#include "compiler/pipeline/stages.h"

#include "clast/options.h"
#include "support/text.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Format.h>

using namespace llvm;

namespace clast::compiler {

void Stages::run(std::string_view name, function_ref<void()> stage) {
  if (diagnostics.hasErrors())
    return;
  auto start = std::chrono::steady_clock::now();
  stage();
  times.push_back({std::string(name), std::chrono::steady_clock::now() - start});
  if (!watched || diagnostics.hasErrors())
    return;

  if (is_contained(options.printAfter, name) || is_contained(options.printAfter, "all"))
    printModule(name);
  std::string problems;
  raw_string_ostream stream(problems);
  if (options.spirv.validate && verifyModule(*watched, &stream))
    diagnostics.error({watched->getSourceFileName()}, "internal error: invalid IR after " +
                                                          std::string(name) + ": " +
                                                          problems.substr(0, 1000));
}

void Stages::endPhase(std::string_view name) {
  if (diagnostics.hasErrors() || phaseStart == times.size())
    return;
  Duration taken{};
  for (const Time &time : drop_begin(times, phaseStart))
    taken += time.taken;
  times.push_back({std::string(name), taken, true});
  phaseStart = times.size();
  if (watched && is_contained(options.printAfter, name))
    printModule(name);
}

void Stages::printModule(std::string_view after) {
  raw_string_ostream(report) << "; IR after " << after << '\n' << *watched << '\n';
}

std::string Stages::finishReport() {
  std::vector<std::string_view> names;
  Duration total{};
  for (const Time &time : times) {
    names.push_back(time.name);
    total += time.isPhase ? Duration() : time.taken;
  }
  for (const std::string &name : options.printAfter)
    if (name != "all" && !is_contained(names, name) && !diagnostics.hasErrors())
      diagnostics.warning({}, "there is no pass '" + name + "'; the passes are " +
                                  clast::join(names, ", "));

  if (options.timeReport) {
    times.push_back({"total", total});
    raw_string_ostream stream(report);
    for (const auto &[name, taken, isPhase] : times)
      stream << format("%10.2f ms %5.1f%%  ", taken.count(), 100 * (taken / total))
             << (isPhase ? "= phase " : "") << name << '\n';
  }
  return std::move(report);
}

} // namespace clast::compiler
