#include "apps/cli/commands.h"
#include "apps/cli/devices.h"
#include "apps/compat/commands.h"
#include "compiler/pipeline/job.h"
#include "support/os/this_process.h"
#include "support/text.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>

namespace {

using namespace clast;
using namespace clast::cli;

Result<Options> lookUpDevice(const std::string &selector) {
  CLAST_TRY_ASSIGN(auto opened, openDevice(selector));
  return optionsFor(*opened.device);
}

bool isPlainWord(std::string_view word) {
  return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == word.npos;
}

Result<void> dispatch(const std::string &program, Words words, Console &console) {
  if (program.starts_with("clspv-reflection"))
    return compat::clspvReflectionCommand(words, console);
  if (program.starts_with("clspv"))
    return compileCommand(words, {compat::clspvDialect(), lookUpDevice}, console);
  if (program.starts_with("llvm-spirv"))
    return compat::llvmSpirvCommand(words, console);
  std::string_view name = words.empty() ? std::string_view() : words[0];
  if (name == "run")
    return runCommand(words.subspan(1), console);
  if (name == "devices")
    return devicesCommand(words.subspan(1), console);
  if (name == "workarounds")
    return workaroundsCommand(words.subspan(1), console);
  if (name == "reflect")
    return reflectCommand(words.subspan(1), console);
  if (std::error_code error; isPlainWord(name) && !std::filesystem::exists(name, error))
    return Error{inQuotes(name) + " is neither a file nor a command (run, reflect, devices, " +
                 "workarounds); 'clast --help' shows the usage"};
  return compileCommand(words, {command::clastDialect(), lookUpDevice}, console);
}

} // namespace

int main(int argc, char **argv) {
  compiler::serveAsWorker(argc, argv);
  os::ignoreFileSizeSignal();
  std::string program = argc > 0 ? std::filesystem::path(argv[0]).filename().string() : "clast";
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  Console console(program);
  int status = EXIT_FAILURE;
  try {
    status = console.finish(dispatch(program, words, console));
  } catch (const std::bad_alloc &) {
    console.report(Severity::Error, "out of memory");
  }
  // LLVM's global destructors only take time.
  std::fflush(nullptr);
  std::_Exit(status);
}
