#include "support/diagnostics.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace clast {
namespace {

/// Past this many, further messages of the back end only repeat the first ones.
constexpr size_t maxDiagnostics = 1000;

struct SeverityStyle {
  std::string_view name;
  std::string_view colour;
};

constexpr std::array<SeverityStyle, 4> styles = {{{"note", "\033[1;36m"},
                                                  {"remark", "\033[1;34m"},
                                                  {"warning", "\033[1;35m"},
                                                  {"error", "\033[1;31m"}}};

std::string formatLocation(const SourceLocation &location) {
  if (location.file.empty())
    return {};
  std::string text = location.file;
  if (location.line != 0)
    text += ':' + std::to_string(location.line);
  if (location.line != 0 && location.column != 0)
    text += ':' + std::to_string(location.column);
  return text + ": ";
}

/// An input must not send commands to the terminal that shows its lines and names.
std::string withoutControls(std::string text) {
  auto isControl = [](unsigned char byte) {
    return (byte < ' ' && byte != '\t' && byte != '\n') || byte == 0x7f;
  };
  std::ranges::replace_if(text, isControl, '?');
  return text;
}

/// White space as wide as the line's text before the column.
std::string indentTo(std::string_view line, uint32_t column) {
  std::string indent;
  for (char byte : line.substr(0, column - 1)) {
    bool continuesCharacter = (byte & 0xc0) == 0x80;
    if (!continuesCharacter)
      indent += byte == '\t' ? '\t' : ' ';
  }
  return indent;
}

} // namespace

void Diagnostics::report(Diagnostic diagnostic) {
  errorCount += diagnostic.severity == Severity::Error;
  all.push_back(std::move(diagnostic));
}

void Diagnostics::reportOnce(Diagnostic diagnostic) {
  auto repeats = [&](const Diagnostic &other) {
    return other.location.line == diagnostic.location.line && other.message == diagnostic.message &&
           other.location.file == diagnostic.location.file;
  };
  bool isFirstError = diagnostic.severity == Severity::Error && !hasErrors();
  if (isFirstError || (all.size() < maxDiagnostics && std::ranges::none_of(all, repeats)))
    report(std::move(diagnostic));
}

void Diagnostics::error(SourceLocation location, std::string message) {
  reportOnce({Severity::Error, std::move(location), std::move(message), {}});
}

void Diagnostics::warning(SourceLocation location, std::string message) {
  reportOnce({Severity::Warning, std::move(location), std::move(message), {}});
}

void Diagnostics::remark(SourceLocation location, std::string message) {
  reportOnce({Severity::Remark, std::move(location), std::move(message), {}});
}

std::vector<Diagnostic> Diagnostics::take() {
  errorCount = 0;
  return std::exchange(all, {});
}

std::string formatDiagnostics(const std::vector<Diagnostic> &diagnostics, bool colour) {
  std::string text;
  auto append = [&](std::string_view escape, const std::string &part) {
    text +=
        colour ? std::string(escape) + withoutControls(part) + "\033[0m" : withoutControls(part);
  };
  for (const Diagnostic &diagnostic : diagnostics) {
    const SeverityStyle &style = styles[static_cast<size_t>(diagnostic.severity)];
    append("\033[1m", formatLocation(diagnostic.location));
    append(style.colour, std::string(style.name) + ": ");
    append("\033[1m", diagnostic.message);
    text += '\n';
    if (diagnostic.sourceLine.empty())
      continue;
    text += withoutControls(diagnostic.sourceLine) + '\n';
    if (diagnostic.location.column != 0) {
      append("\033[1;32m", indentTo(diagnostic.sourceLine, diagnostic.location.column) + '^');
      text += '\n';
    }
  }
  return text;
}

} // namespace clast
