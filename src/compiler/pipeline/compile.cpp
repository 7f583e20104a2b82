#include "clast/compiler.h"

#include "compiler/pipeline/job.h"
#include "compiler/pipeline/worker/worker.h"

#include <cstring>

namespace clast {
namespace compiler {

// As a weak reference it is null unless the image that holds this code calls it.
__attribute__((weak)) void serveAsWorker(int argc, char **argv);

} // namespace compiler

std::vector<uint32_t> CompileResult::words() const {
  std::vector<uint32_t> words(output.size() / sizeof(uint32_t));
  if (!words.empty())
    std::memcpy(words.data(), output.data(), words.size() * sizeof(uint32_t));
  return words;
}

CompileResult compile(const CompileRequest &request) {
  return worker::runIsolated(compiler::runJob, request, &compiler::serveAsWorker != nullptr);
}

} // namespace clast
