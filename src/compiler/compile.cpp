#include "clast/compiler.h"

#include "compiler/inputs.h"
#include "compiler/output.h"
#include "compiler/routes.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/thread.h>

#include <cstring>

namespace clast {
namespace compiler {
namespace {

/// Clang and LLVM recurse as deep as a program nests, and the caller's stack may be small.
constexpr unsigned stackSize = 256 << 20;

/// Without a handler, LLVM prints its messages and exits on an error.
void collectLlvmDiagnostic(const llvm::DiagnosticInfo *info, void *sink) {
  if (info->getSeverity() != llvm::DS_Error)
    return;
  std::string message;
  llvm::raw_string_ostream stream(message);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  info->print(printer);
  static_cast<Diagnostics *>(sink)->error({}, message);
}

void produceOutput(llvm::Module &module, const Options &options, Stages &stages,
                   CompileResult &result, Diagnostics &diagnostics) {
  if (options.outputFormat >= OutputFormat::LlvmText) {
    result.output = formatIr(module, options.outputFormat);
    return;
  }
  spirv::Words words = compileForVulkan(module, options, stages, result.reflection, diagnostics);
  stages.watch(nullptr);
  stages.run("output", [&] {
    if (Result<std::string> output = formatSpirv(words, options))
      result.output = std::move(*output);
    else
      diagnostics.error({module.getSourceFileName()}, output.error().message);
  });
}

struct Attempt {
  CompileResult result;
  bool loaded = false;
};

Attempt attempt(const CompileRequest &request, bool withLines) {
  Attempt outcome;
  CompileResult &result = outcome.result;
  Diagnostics diagnostics;
  Stages stages(request.options, diagnostics);
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(collectLlvmDiagnostic, &diagnostics);
  std::unique_ptr<llvm::Module> module;
  stages.run("load", [&] {
    module = loadProgram(request, withLines, context, result.includedFiles, diagnostics);
    stages.watch(module.get());
  });
  outcome.loaded = module != nullptr;
  if (module)
    produceOutput(*module, request.options, stages, result, diagnostics);
  result.report = stages.finishReport();
  result.succeeded = !diagnostics.hasErrors();
  result.diagnostics = diagnostics.take();
  return outcome;
}

CompileResult compileHere(const CompileRequest &request) {
  bool withLines = request.options.lineInformation || request.options.remarks;
  Attempt first = attempt(request, withLines);
  if (first.result.succeeded || !first.loaded || withLines)
    return std::move(first.result);
  // Line information slows every pass, so only a compile that needs it for its errors has it.
  Attempt second = attempt(request, true);
  return std::move(second.result.succeeded ? first.result : second.result);
}

} // namespace
} // namespace compiler

std::vector<uint32_t> CompileResult::words() const {
  std::vector<uint32_t> words(output.size() / sizeof(uint32_t));
  if (!words.empty())
    std::memcpy(words.data(), output.data(), words.size() * sizeof(uint32_t));
  return words;
}

CompileResult compile(const CompileRequest &request) {
  CompileResult result;
  llvm::thread(std::optional(compiler::stackSize), [&] {
    result = compiler::compileHere(request);
  }).join();
  return result;
}

} // namespace clast
