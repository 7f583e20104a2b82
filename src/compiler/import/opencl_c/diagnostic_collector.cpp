#include "compiler/import/opencl_c/diagnostic_collector.h"

#include "clast/options.h"
#include "compiler/import/opencl_c/absent_names.h"
#include "compiler/import/opencl_c/arguments.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>

namespace clast::frontend {
namespace {

using llvm::StringRef;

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

} // namespace

SourceLocation locationOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location));
  if (place.isInvalid())
    return {};
  StringRef file = place.getFilename();
  if (file.consume_front(headerFolder))
    file = file.ltrim('/');
  return {file.str(), place.getLine(), place.getColumn()};
}

std::unique_ptr<clang::DiagnosticConsumer> makeDiagnosticCollector(Diagnostics &diagnostics,
                                                                   Options options) {
  return std::make_unique<DiagnosticCollector>(diagnostics, std::move(options));
}

} // namespace clast::frontend
