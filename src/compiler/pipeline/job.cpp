#include "compiler/pipeline/job.h"

#include "clast/options.h"
#include "compiler/pipeline/failing_kernels.h"
#include "compiler/pipeline/inputs.h"
#include "compiler/pipeline/output.h"
#include "compiler/pipeline/routes.h"
#include "compiler/pipeline/unused_types.h"
#include "options/profile.h"
#include "options/workarounds.h"
#include "support/limits.h"

#include <ctime>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>

namespace clast::compiler {
namespace {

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
  if (options.outputFormat >= OutputFormat::LlvmText && options.runPasses.empty()) {
    result.output = formatIr(module, options.outputFormat);
    return;
  }
  spirv::Words words = target::profileOf(options).flavour == target::Flavour::Shader
                           ? compileForVulkan(module, withoutUnusedTypes(options, module), stages,
                                              result.reflection, diagnostics)
                           : compileForOpenCL(module, options, stages, diagnostics);
  if (!options.runPasses.empty()) {
    if (!diagnostics.hasErrors())
      result.output = formatIr(module, options.outputFormat);
    return;
  }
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

Attempt attempt(const CompileRequest &request, bool withLines, Supervisor &supervisor,
                const FailingKernels &leftOut = {}) {
  Attempt outcome;
  CompileResult &result = outcome.result;
  Diagnostics diagnostics;
  Stages stages(request.options, diagnostics);
  if (Result<void> known = target::checkWorkaroundIds(request.options.workarounds); !known)
    diagnostics.error({}, known.error().message);
  auto context = std::make_unique<llvm::LLVMContext>();
  context->setDiagnosticHandlerCallBack(collectLlvmDiagnostic, &diagnostics);
  std::unique_ptr<llvm::Module> module;
  stages.run("load", [&] {
    module = loadProgram(request, withLines, *context, result, supervisor, diagnostics);
    stages.watch(module.get());
  });
  stages.endPhase("import");
  outcome.loaded = module != nullptr;
  if (module)
    leaveOutKernels(*module, leftOut);
  for (const auto &[name, error] : leftOut)
    diagnostics.warning({}, "kernel '" + name + "' is left out: " + error);
  if (module)
    produceOutput(*module, request.options, stages, result, diagnostics);
  result.report = stages.finishReport();
  result.succeeded = !diagnostics.hasErrors();
  result.diagnostics = diagnostics.take();
  // The end of the process frees them much faster.
  if (result.succeeded && supervisor.ownsProcess()) {
    llvm::BuryPointer(std::move(module));
    llvm::BuryPointer(std::move(context));
  }
  return outcome;
}

FailingKernels searchForFailingKernels(const CompileRequest &request, Supervisor &supervisor) {
  CompileResult unused;
  Diagnostics loading;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(collectLlvmDiagnostic, &loading);
  std::unique_ptr<llvm::Module> program =
      loadProgram(request, true, context, unused, supervisor, loading);
  if (!program)
    return {};
  return findFailingKernels(*program, [&](llvm::Module &part) -> std::optional<std::string> {
    Diagnostics diagnostics;
    Stages stages(request.options, diagnostics);
    produceOutput(part, request.options, stages, unused, diagnostics);
    for (const Diagnostic &diagnostic : diagnostics.take())
      if (diagnostic.severity == Severity::Error)
        return diagnostic.message;
    return std::nullopt;
  });
}

void abandonOnLlvmFailure(Supervisor &supervisor) {
  llvm::install_fatal_error_handler(
      [](void *sink, const char *reason, bool) {
        static_cast<Supervisor *>(sink)->abandon({}, reason);
      },
      &supervisor);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { std::get_new_handler()(); });
}

} // namespace

CompileResult runJob(const CompileRequest &request, Supervisor &supervisor) {
  if (supervisor.ownsProcess())
    abandonOnLlvmFailure(supervisor);
  bool withLines =
      request.options.lineInformation || request.options.remarks || request.options.checks.any();
  const std::clock_t start = std::clock();
  Attempt first = attempt(request, withLines, supervisor);
  const bool hasTimeForAnother =
      static_cast<uint64_t>(std::clock() - start) < limits::fewestSeconds * CLOCKS_PER_SEC / 3;
  if (first.result.succeeded || !first.loaded)
    return std::move(first.result);
  // Variants would repeat each error, and may be what took the program past a limit.
  CompileRequest plain = request;
  const bool hadVariants = std::exchange(plain.options.interface.variants, false);
  if (request.options.skipFailingKernels && !target::profileOf(request.options).linksModules)
    if (FailingKernels failing = searchForFailingKernels(plain, supervisor); !failing.empty())
      return attempt(request, withLines, supervisor, failing).result;
  if (!hasTimeForAnother || (withLines && !hadVariants))
    return std::move(first.result);
  // Line information slows every pass, so only a compile that needs it for its errors has it.
  supervisor.knownErrors = first.result.diagnostics;
  Attempt second = attempt(plain, true, supervisor);
  const bool showsFirst =
      second.result.succeeded && (!hadVariants || request.options.spirv.validate);
  return std::move(showsFirst ? first.result : second.result);
}

} // namespace clast::compiler
