#include "compiler/import/opencl_c/parser_limits.h"

#include "compiler/import/opencl_c/diagnostic_collector.h"
#include "support/limits.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace clast::frontend {
namespace {

/// Macros can expand without end before the parser sees a token, so this counts them all. It also
/// watches how deep statements nest, since each use of a name walks all scopes around it.
class ParserLimits : public clang::PPCallbacks {
public:
  ParserLimits(clang::CompilerInstance &compiler, Supervisor &supervisor)
      : compiler(compiler), supervisor(supervisor) {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    supervisor.position = [&] { return locationOf(preprocessor.getSourceManager(), last); };
    preprocessor.setPreprocessToken(true);
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    count(name);
  }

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

private:
  clang::CompilerInstance &compiler;
  Supervisor &supervisor;
  clang::SourceLocation last;
  uint64_t tokens = 0;
};

} // namespace

TokenWatcher watchParserLimits(clang::CompilerInstance &compiler, Supervisor &supervisor) {
  auto owned = std::make_unique<ParserLimits>(compiler, supervisor);
  ParserLimits &limits = *owned;
  compiler.getPreprocessor().addPPCallbacks(std::move(owned));
  return [&limits](const clang::Token &token) { limits.count(token); };
}

} // namespace clast::frontend
