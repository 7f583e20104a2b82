#include "compiler/pipeline/stages.h"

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
  times.emplace_back(name, std::chrono::steady_clock::now() - start);
  if (!watched || diagnostics.hasErrors())
    return;

  if (is_contained(options.printAfter, name) || is_contained(options.printAfter, "all"))
    raw_string_ostream(report) << "; IR after " << name << '\n' << *watched << '\n';
  std::string problems;
  raw_string_ostream stream(problems);
  if (options.spirv.validate && verifyModule(*watched, &stream))
    diagnostics.error({watched->getSourceFileName()}, "internal error: invalid IR after " +
                                                          std::string(name) + ": " +
                                                          problems.substr(0, 1000));
}

std::string Stages::finishReport() {
  std::string names;
  Duration total{};
  for (auto [name, time] : times) {
    names.append(names.empty() ? "" : ", ").append(name);
    total += time;
  }
  for (const std::string &name : options.printAfter)
    if (name != "all" && !is_contained(make_first_range(times), name) && !diagnostics.hasErrors())
      diagnostics.warning({}, "there is no pass '" + name + "'; the passes are " + names);

  if (options.timeReport) {
    times.emplace_back("total", total);
    raw_string_ostream stream(report);
    for (auto [name, time] : times)
      stream << format("%10.2f ms %5.1f%%  ", time.count(), 100 * (time / total)) << name << '\n';
  }
  return std::move(report);
}

} // namespace clast::compiler
