#include "compiler/pipeline/inputs.h"

#include "clast/options.h"
#include "compiler/import/llvm_ir/normalize.h"
#include "compiler/import/opencl_c/frontend.h"
#include "compiler/import/spirv/reader.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/transforms/keep_in_loops.h"
#include "compiler/lower/transforms/regularize.h"
#include "options/profile.h"
#include "spirv/parser.h"
#include "support/limits.h"
#include "support/text.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace clast::compiler {
namespace {

bool isBitcode(const std::string &bytes) {
  const auto *begin = reinterpret_cast<const unsigned char *>(bytes.data());
  return bytes.size() >= 4 && llvm::isBitcode(begin, begin + bytes.size());
}

InputLanguage languageOf(const Source &source, const Options &options) {
  const std::string name = StringRef(source.name).lower();
  // clvk passes an empty source as IR.
  if (source.contents.empty() && name.ends_with(".cl"))
    return InputLanguage::OpenCLC;
  if (options.inputLanguage != InputLanguage::Detect)
    return options.inputLanguage;
  if (spirv::hasMagicNumber(source.contents) || name.ends_with(".spv"))
    return InputLanguage::Spirv;
  if (isBitcode(source.contents) || name.ends_with(".ll") || name.ends_with(".bc"))
    return InputLanguage::LlvmIr;
  return InputLanguage::OpenCLC;
}

/// Where two sources define a function and one says `inline`, each calls the body that it has: they
/// may have been compiled with different macros.
void keepOwnInlineFunctions(Module &program, Module &added) {
  for (Function &later : added) {
    Function *earlier = program.getFunction(later.getName());
    if (!earlier || earlier->isDeclaration() || earlier->hasLocalLinkage() ||
        later.isDeclaration() || later.hasLocalLinkage() || ir::isKernel(later))
      continue;
    Function &hidden = later.hasWeakODRLinkage() ? later : *earlier;
    if (hidden.hasWeakODRLinkage()) {
      hidden.setLinkage(GlobalValue::InternalLinkage);
      hidden.setComdat(nullptr);
    }
  }
}

class Loader {
public:
  Loader(const CompileRequest &request, LLVMContext &context, Supervisor &supervisor,
         Diagnostics &diagnostics)
      : request(request), options(request.options), context(context), supervisor(supervisor),
        diagnostics(diagnostics) {}

  std::unique_ptr<Module> load(bool withLines, CompileResult &result) {
    options.lineInformation |= withLines;
    // Passes get the IR that they would get in a compile, though the output is IR again.
    if (!options.runPasses.empty())
      options.outputFormat = OutputFormat::Spirv;
    // IR first, because it decides the pointer width for OpenCL C.
    std::vector<std::unique_ptr<Module>> modules(request.sources.size());
    for (auto [source, module] : zip(request.sources, modules))
      if (languageOf(source, options) != InputLanguage::OpenCLC)
        module = loadIr(source);
    for (auto [source, module] : zip(request.sources, modules))
      if (languageOf(source, options) == InputLanguage::OpenCLC)
        module = loadOpenCLC(source, result);
    if (modules.empty())
      diagnostics.error({}, "there is no source to compile");
    if (diagnostics.hasErrors() || is_contained(modules, nullptr))
      return nullptr;

    for (const std::unique_ptr<Module> &module : modules)
      transforms::noteSourceOrder(*module);
    // Linking would give such a module the OpenCL version of another.
    for (std::unique_ptr<Module> &module : modules)
      if (modules.size() > 1 && !module->getNamedMetadata("opencl.ocl.version"))
        modules.front()->getOrInsertNamedMetadata(ir::flatPointersMetadata);
    Linker linker(*modules.front());
    for (std::unique_ptr<Module> &module : drop_begin(modules)) {
      keepOwnInlineFunctions(*modules.front(), *module);
      if (linker.linkInModule(std::move(module)))
        return nullptr;
    }
    return std::move(modules.front());
  }

private:
  std::optional<Source> decoded(const Source &source) {
    Result<std::string> text = decodeText(source.contents);
    if (text)
      return Source{source.name, std::move(*text)};
    diagnostics.error({source.name}, text.error().message);
    return std::nullopt;
  }

  std::unique_ptr<Module> loadOpenCLC(const Source &source, CompileResult &result) {
    std::optional<Source> text = decoded(source);
    if (!text)
      return nullptr;
    bool wholeProgram = request.sources.size() == 1 && !target::profileOf(options).linksModules &&
                        options.outputFormat < OutputFormat::LlvmText;
    return frontend::translate({*text, request.headers, options, supervisor, wholeProgram}, context,
                               result, diagnostics);
  }

  std::unique_ptr<Module> parse(const Source &source) {
    SMDiagnostic error;
    std::unique_ptr<Module> module =
        parseIR(MemoryBufferRef(source.contents, source.name), error, context);
    if (!module)
      diagnostics.report({Severity::Error,
                          {source.name, static_cast<uint32_t>(std::max(error.getLineNo(), 0)),
                           static_cast<uint32_t>(error.getColumnNo() + 1)},
                          error.getMessage().str(),
                          error.getLineContents().str()});
    return module;
  }

  std::unique_ptr<Module> readSpirv(const Source &source) {
    Result<std::unique_ptr<Module>> module = reader::read(source.contents, options.spirv, context);
    if (!module) {
      diagnostics.error({source.name}, module.error().message);
      return nullptr;
    }
    (*module)->setModuleIdentifier(source.name);
    (*module)->setSourceFileName(source.name);
    return std::move(*module);
  }

  std::unique_ptr<Module> readIr(const Source &source) {
    if (isBitcode(source.contents))
      return parse(source);
    std::optional<Source> text = decoded(source);
    return text ? parse({source.name, normalize::upgradeText(text->contents)}) : nullptr;
  }

  /// Lowers what only IR and SPIR-V inputs have: vectors of pointers, and SPIR-V's built-ins unless
  /// the output has them too.
  bool resembleOpenCLC(Module &module) {
    transforms::splitPointerVectors(module, diagnostics);
    const bool keepsNames = options.outputFormat >= OutputFormat::LlvmText
                                ? options.spirv.spirvBuiltinNames
                                : target::profileOf(options).flavour == target::Flavour::Kernel;
    if (!diagnostics.hasErrors() && !keepsNames) {
      builtins::readSpirvVariables(module, diagnostics);
      builtins::readSpirvCalls(module, options);
    } else if (options.outputFormat >= OutputFormat::LlvmText &&
               !options.spirv.builtinsAreVariables) {
      builtins::callSpirvVariables(module, diagnostics);
    }
    return !diagnostics.hasErrors();
  }

  std::unique_ptr<Module> loadIr(const Source &source) {
    std::unique_ptr<Module> module =
        languageOf(source, options) == InputLanguage::Spirv ? readSpirv(source) : readIr(source);
    if (!module || !normalize::adopt(*module, options, diagnostics) || !resembleOpenCLC(*module))
      return nullptr;

    Arch arch = module->getTargetTriple().isArch64Bit() ? Arch::Spir64 : Arch::Spir;
    if (options.arch.value_or(arch) != arch)
      diagnostics.error({source.name}, "the pointer width of the triple '" +
                                           module->getTargetTriple().str() +
                                           "' differs from that of -arch or of another input");
    options.arch = arch;
    return module;
  }

  const CompileRequest &request;
  Options options;
  LLVMContext &context;
  Supervisor &supervisor;
  Diagnostics &diagnostics;
};

} // namespace

std::unique_ptr<Module> loadProgram(const CompileRequest &request, bool withLines,
                                    LLVMContext &context, CompileResult &result,
                                    Supervisor &supervisor, Diagnostics &diagnostics) {
  for (const Source &source : request.sources) {
    supervisor.allowTimeFor(source.contents.size());
    if (source.contents.size() > limits::sourceBytes) {
      diagnostics.error({source.name}, "the source is larger than the limit of " +
                                           std::to_string(limits::sourceBytes) + " bytes");
      return nullptr;
    }
  }
  return Loader(request, context, supervisor, diagnostics).load(withLines, result);
}

} // namespace clast::compiler
