#include "frontend/frontend.h"

#include "builtins/declarations.h"
#include "frontend/absent_names.h"
#include "frontend/arguments.h"
#include "frontend/builtin_overloads.h"
#include "frontend/code_generation.h"
#include "frontend/included_files.h"
#include "frontend/narrowed_atomics.h"
#include "support/embedded_file.h"
#include "support/limits.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/Stack.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>

namespace clast::frontend {

CLAST_EMBEDDED_FILE(openclBaseHeader)

namespace {

using llvm::StringRef;

SourceLocation locationOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location));
  if (place.isInvalid())
    return {};
  StringRef file = place.getFilename();
  if (file.consume_front(headerFolder))
    file = file.ltrim('/');
  return {file.str(), place.getLine(), place.getColumn()};
}

class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  DiagnosticCollector(Diagnostics &diagnostics, Options options)
      : diagnostics(diagnostics), options(std::move(options)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &reported) override {
    DiagnosticConsumer::HandleDiagnostic(level, reported);
    llvm::SmallString<128> message;
    reported.FormatDiagnostic(message);
    StringRef option =
        reported.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(reported.getID());
    if (!option.empty())
      message.append({" [-W", option, "]"});
    Diagnostic diagnostic = {severityOf(level), {}, explained(message), {}};
    if (reported.hasSourceManager() && reported.getLocation().isValid())
      locate(diagnostic, reported.getSourceManager(), reported.getLocation());
    diagnostics.report(std::move(diagnostic));
    // Clang limits only its errors, and a file that is not text has a warning for every byte.
    constexpr unsigned mostWarnings = 1000;
    if (level == clang::DiagnosticsEngine::Warning && getNumWarnings() == mostWarnings) {
      diagnostics.report({Severity::Note, {}, "there are more warnings, which are not shown"});
      const_cast<clang::DiagnosticsEngine *>(reported.getDiags())->setIgnoreAllWarnings(true);
    }
  }

private:
  /// For a name that OpenCL C has, Clang's guess at a misspelling gives way to the real cause.
  std::string explained(StringRef message) const {
    auto [what, rest] = message.split(" '");
    if (what != "use of undeclared identifier" && what != "unknown type name")
      return message.str();
    StringRef name = rest.split('\'').first;
    StringRef reason = whyAbsent(name, options);
    return reason.empty() ? message.str() : ("'" + name + "' is not available: " + reason).str();
  }

  static Severity severityOf(clang::DiagnosticsEngine::Level level) {
    switch (level) {
    case clang::DiagnosticsEngine::Ignored:
    case clang::DiagnosticsEngine::Note: return Severity::Note;
    case clang::DiagnosticsEngine::Remark: return Severity::Remark;
    case clang::DiagnosticsEngine::Warning: return Severity::Warning;
    default: return Severity::Error;
    }
  }

  static void locate(Diagnostic &diagnostic, const clang::SourceManager &sources,
                     clang::SourceLocation location) {
    constexpr size_t longestLineShown = 4096;
    diagnostic.location = locationOf(sources, location);
    if (diagnostic.location.column == 0)
      return;
    auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    StringRef line = sources.getBufferData(id)
                         .substr(offset - (diagnostic.location.column - 1), longestLineShown)
                         .take_until([](char c) { return c == '\n' || c == '\r'; });
    if (line.size() < longestLineShown)
      diagnostic.sourceLine = line.str();
  }

  Diagnostics &diagnostics;
  Options options;
};

/// Macros can expand without end before the parser sees a token, so this counts them all. It also
/// watches how deep statements nest, since each use of a name walks all scopes around it.
class ParserLimits : public clang::PPCallbacks {
public:
  ParserLimits(clang::CompilerInstance &compiler, Supervisor &supervisor)
      : compiler(compiler), supervisor(supervisor) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    supervisor.position = [&] { return locationOf(preprocessor.getSourceManager(), last); };
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const clang::Token &token) { count(token); });
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    count(name);
  }

private:
  void count(const clang::Token &token) {
    if (token.isNot(clang::tok::eof))
      last = token.getLocation();
    if (++tokens == limits::tokens)
      supervisor.abandon(supervisor.position(), "the program expands to more than the limit of " +
                                                    std::to_string(limits::tokens) + " tokens");
    const clang::Scope *scope = compiler.hasSema() ? compiler.getSema().getCurScope() : nullptr;
    if (scope && scope->getDepth() > limits::scopes)
      supervisor.abandon(supervisor.position(), "statements nest deeper than the limit of " +
                                                    std::to_string(limits::scopes / 2));
  }

  clang::CompilerInstance &compiler;
  Supervisor &supervisor;
  clang::SourceLocation last;
  uint64_t tokens = 0;
};

class TranslateAction : public clang::ASTFrontendAction {
public:
  TranslateAction(llvm::LLVMContext &context, const Translation &translation)
      : context(context), translation(translation) {}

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
    clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<ParserLimits>(getCompilerInstance(), translation.supervisor));
    watchIncludedFiles(preprocessor, translation.supervisor);
    ASTFrontendAction::ExecuteAction();
    translation.supervisor.position = nullptr;
  }

private:
  llvm::LLVMContext &context;
  const Translation &translation;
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
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> makeFileSystem(const std::vector<Source> &headers) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto add = [&](StringRef name, StringRef contents) {
    memory->addFile(StringRef(headerFolder) + name, 0, llvm::MemoryBuffer::getMemBuffer(contents));
  };
  add("opencl-c-base.h", openclBaseHeader());
  add(declarationsHeader, builtins::declarations);
  for (const Source &header : headers)
    add(header.name, header.contents);
  auto overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  overlay->pushOverlay(memory);
  return overlay;
}

bool configure(clang::CompilerInvocation &invocation, const Translation &translation,
               const std::string &name, DiagnosticCollector &collector) {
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
  invocation.getPreprocessorOpts().addRemappedFile(
      name, llvm::MemoryBuffer::getMemBuffer(translation.source.contents, name).release());
  // `#pragma clang __debug crash` and its like must not end the process.
  invocation.getPreprocessorOpts().DisablePragmaDebugCrash = true;
  return true;
}

/// An inline function has a body wherever it is used, and may stand in several linked sources.
void relaxInlineLinkage(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage() &&
        (function.hasAvailableExternallyLinkage() ||
         function.hasFnAttribute(llvm::Attribute::InlineHint)))
      function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
}

} // namespace

std::unique_ptr<llvm::Module> translate(const Translation &translation, llvm::LLVMContext &context,
                                        std::vector<std::string> &includedFiles,
                                        Diagnostics &diagnostics) {
  // Clang would take either of these names for standard input.
  const std::string &given = translation.source.name;
  std::string name = given.empty() || given == "-" ? "stdin.cl" : given;

  Options options = translation.options;
  options.language.standard = standardOf(name, options);
  DiagnosticCollector collector(diagnostics, std::move(options));
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!configure(*invocation, translation, name, collector))
    return nullptr;
  clang::CompilerInstance compiler(invocation);
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  compiler.createVirtualFileSystem(makeFileSystem(translation.headers), &collector);
  compiler.createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  auto dependencies = std::make_shared<clang::DependencyCollector>();
  compiler.addDependencyCollector(dependencies);

  TranslateAction action(context, translation);
  bool succeeded = executeOnThisStack(compiler, action);
  for (const std::string &file : dependencies->getDependencies())
    if (!file.starts_with(headerFolder) && file != llvm::sys::path::remove_leading_dotslash(name) &&
        !llvm::is_contained(includedFiles, file))
      includedFiles.push_back(file);
  if (!succeeded || !action.module || translation.options.language.verifyDiagnostics)
    return nullptr;
  relaxInlineLinkage(*action.module);
  return std::move(action.module);
}

} // namespace clast::frontend
