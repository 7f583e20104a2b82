#include "compiler/import/opencl_c/frontend.h"

#include "clast/options.h"
#include "compiler/import/opencl_c/arguments.h"
#include "compiler/import/opencl_c/asm_keyword.h"
#include "compiler/import/opencl_c/builtin_overloads.h"
#include "compiler/import/opencl_c/code_generation.h"
#include "compiler/import/opencl_c/declarations.h"
#include "compiler/import/opencl_c/diagnostic_collector.h"
#include "compiler/import/opencl_c/else_if_chains.h"
#include "compiler/import/opencl_c/included_files.h"
#include "compiler/import/opencl_c/inner_variables.h"
#include "compiler/import/opencl_c/narrowed_atomics.h"
#include "compiler/import/opencl_c/parser_limits.h"
#include "compiler/import/opencl_c/recording_disk.h"
#include "compiler/ir/empty_assembly.h"
#include "support/embedded_file.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/Stack.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>

#include <ctime>

namespace clast::frontend {

CLAST_EMBEDDED_FILE(openclBaseHeader)

namespace {

using llvm::StringRef;

/// Notes a use of `__DATE__`, `__TIME__` or `__TIMESTAMP__`.
class ClockWatcher : public clang::PPCallbacks {
public:
  explicit ClockWatcher(bool &isRead) : isRead(isRead) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    isRead |= llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                                 name.getIdentifierInfo()->getName());
  }

private:
  bool &isRead;
};

class TranslateAction : public clang::ASTFrontendAction {
public:
  TranslateAction(llvm::LLVMContext &context, const Translation &translation,
                  Dependencies &dependencies)
      : context(context), translation(translation), dependencies(dependencies) {}

  std::unique_ptr<llvm::Module> module;

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(makeBuiltinOverloadKeeper());
    consumers.push_back(makeNarrowedAtomicsCheck());
    consumers.push_back(makeCodeGenerator(compiler, context, translation.wholeProgram, module));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    const LanguageOptions &language = translation.options.language;
    const TokenWatcher countToken = watchParserLimits(compiler, translation.supervisor);
    watchIncludedFiles(preprocessor, translation.supervisor);
    if (language.currentDate)
      preprocessor.addPPCallbacks(std::make_unique<ClockWatcher>(dependencies.unrepeatable));

    compiler.createSema(getTranslationUnitKind(), nullptr);
    std::optional<InnerVariables> innerVariables;
    if (!language.verifyDiagnostics)
      innerVariables.emplace(compiler.getSema(), compiler.getDiagnosticClient());
    ElseIfChains elseIfChains(compiler);
    preprocessor.setTokenWatcher([&](const clang::Token &token) {
      countToken(token);
      recognizeAsmKeyword(const_cast<clang::Token &>(token), preprocessor);
      elseIfChains.beforeToken(token);
      if (innerVariables)
        innerVariables->beforeToken(token);
    });
    ASTFrontendAction::ExecuteAction();
    preprocessor.setTokenWatcher(nullptr);
    translation.supervisor.position = nullptr;
  }

private:
  llvm::LLVMContext &context;
  const Translation &translation;
  Dependencies &dependencies;
};

/// When Clang is nearly 8 MB down the stack it moves to a new, small one, whose overflow could not
/// be reported. It gives that up if it starts further down.
[[gnu::noinline]] bool executeOnThisStack(clang::CompilerInstance &compiler,
                                          clang::FrontendAction &action) {
  clang::noteBottomOfStack();
  volatile size_t size = clang::DesiredStackSize + 4096;
  void *gap = __builtin_alloca(size);
  bool succeeded = compiler.ExecuteAction(action);
  asm volatile("" : : "r"(gap));
  return succeeded;
}

/// The disk, with the headers that are held in memory in a folder of their own.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeFileSystem(const std::vector<Source> &headers,
                                                               Dependencies &dependencies) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto add = [&](StringRef name, StringRef contents) {
    memory->addFile(StringRef(headerFolder) + name, std::time(nullptr),
                    llvm::MemoryBuffer::getMemBuffer(contents));
  };
  add("opencl-c-base.h", openclBaseHeader());
  add(declarationsHeader, declarations);
  for (const Source &header : headers)
    add(header.name, header.contents);
  auto overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(makeRecordingDisk(dependencies));
  overlay->pushOverlay(memory);
  return overlay;
}

bool configure(clang::CompilerInvocation &invocation, const Translation &translation,
               const std::string &name, clang::DiagnosticConsumer &collector) {
  std::vector<std::string> arguments = clangArguments(name, translation.options);
  std::vector<const char *> pointers;
  pointers.reserve(arguments.size());
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), diagnosticOptions, &collector,
                                  /*ShouldOwnClient=*/false);
  if (!clang::CompilerInvocation::CreateFromArgs(invocation, pointers, engine))
    return false;

  clang::FrontendOptions &frontend = invocation.getFrontendOpts();
  frontend.Inputs = {clang::FrontendInputFile(name, frontend.DashX)};
  // In a last line without an end, Clang searches back to the start for each column that it needs.
  const std::string &text = translation.source.contents;
  const bool needsLineEnd = translation.options.lineInformation && !text.ends_with('\n');
  invocation.getPreprocessorOpts().addRemappedFile(
      name, (needsLineEnd ? llvm::MemoryBuffer::getMemBufferCopy(text + '\n', name)
                          : llvm::MemoryBuffer::getMemBuffer(text, name))
                .release());
  // `#pragma clang __debug crash` and its like must not end the process.
  invocation.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  return true;
}

} // namespace

std::unique_ptr<llvm::Module> translate(const Translation &translation, llvm::LLVMContext &context,
                                        CompileResult &result, Diagnostics &diagnostics) {
  // Clang would take either of these names for standard input.
  const std::string &given = translation.source.name;
  std::string name = given.empty() || given == "-" ? "stdin.cl" : given;

  Options options = translation.options;
  options.language.standard = standardOf(name, options);
  auto collector = makeDiagnosticCollector(diagnostics, std::move(options));
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!configure(*invocation, translation, name, *collector))
    return nullptr;
  clang::CompilerInstance compiler(invocation);
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  compiler.createVirtualFileSystem(makeFileSystem(translation.headers, result.dependencies),
                                   collector.get());
  compiler.createDiagnostics(collector.get(), /*ShouldOwnClient=*/false);
  // `__TIMESTAMP__` is the time of the source's file.
  compiler.createFileManager();
  compiler.getFileManager().getVirtualFileRef(
      name, static_cast<off_t>(translation.source.contents.size()), std::time(nullptr));
  auto included = std::make_shared<clang::DependencyCollector>();
  compiler.addDependencyCollector(included);

  TranslateAction action(context, translation, result.dependencies);
  bool succeeded = executeOnThisStack(compiler, action);
  for (const std::string &file : included->getDependencies())
    if (!file.starts_with(headerFolder) && file != llvm::sys::path::remove_leading_dotslash(name) &&
        !llvm::is_contained(result.includedFiles, file))
      result.includedFiles.push_back(file);
  if (!succeeded || !action.module || translation.options.language.verifyDiagnostics)
    return nullptr;
  ir::replaceEmptyAssembly(*action.module);
  return std::move(action.module);
}

} // namespace clast::frontend
