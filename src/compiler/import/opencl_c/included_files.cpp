#include "compiler/import/opencl_c/included_files.h"

#include "support/limits.h"
#include "support/text.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace clast::frontend {
namespace {

class IncludeWatcher : public PPCallbacks {
public:
  IncludeWatcher(Preprocessor &preprocessor, Supervisor &supervisor)
      : preprocessor(preprocessor), supervisor(supervisor) {}

  void InclusionDirective(clang::SourceLocation place, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                          const Module *, bool, SrcMgr::CharacteristicKind) override {
    if (!file || file->isNamedPipe() || !seen.insert(*file).second)
      return;
    supervisor.allowTimeFor(file->getSize());
    Result<std::optional<std::string>> text = replacementFor(*file);
    if (!text) {
      DiagnosticsEngine &engine = preprocessor.getDiagnostics();
      engine.Report(place, engine.getCustomDiagID(DiagnosticsEngine::Fatal, "'%0': %1"))
          << file->getName() << text.error().message;
    }
    if (!text || *text)
      preprocessor.getSourceManager().overrideFileContents(
          *file, llvm::MemoryBuffer::getMemBufferCopy(text ? **text : "", file->getName()));
  }

private:
  /// Nothing if Clang can read the file as it is.
  Result<std::optional<std::string>> replacementFor(FileEntryRef file) {
    if (static_cast<uint64_t>(file.getSize()) > limits::sourceBytes)
      return Error{"the file is larger than the limit of " + std::to_string(limits::sourceBytes) +
                   " bytes"};
    auto buffer = preprocessor.getFileManager().getBufferForFile(file);
    if (!buffer)
      return {std::nullopt};
    StringRef bytes = (*buffer)->getBuffer();
    if (!bytes.take_front(4).contains('\0') && !bytes.starts_with("\xff\xfe") &&
        !bytes.starts_with("\xfe\xff"))
      return {std::nullopt};
    Result<std::string> text = decodeText(bytes);
    if (!text)
      return text.error();
    return {std::move(*text)};
  }

  Preprocessor &preprocessor;
  Supervisor &supervisor;
  llvm::DenseSet<FileEntryRef> seen;
};

} // namespace

void watchIncludedFiles(Preprocessor &preprocessor, Supervisor &supervisor) {
  preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(preprocessor, supervisor));
}

} // namespace clast::frontend
