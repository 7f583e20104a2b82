#include "apps/library/command/console.h"

#include "clast/compiler.h"
#include "options/help.h"
#include "support/os/files.h"

#include <cstdio>
#include <cstdlib>

namespace clast::command {
namespace {

bool terminalShowsColour() {
  const char *noColour = std::getenv("NO_COLOR");
  const char *terminal = std::getenv("TERM");
  return isTerminal(Stream::Error) && !(noColour && *noColour) &&
         !(terminal && std::string_view(terminal) == "dumb");
}

} // namespace

void Console::addOptions(target::OptionTable &table) {
  table.group("General");
  table.value("--color", "auto|always|never", "Colour in messages",
              target::OptionTable::oneOf<std::optional<bool>>(
                  colour, {{"auto", std::nullopt}, {"always", true}, {"never", false}}));
  table.action("--help", "Show this help", [this] { request = Request::Help; });
  table.action("-h", "The same", [this] { request = Request::Help; });
  table.action("--help-roff", "Show the options for a manual page",
               [this] { request = Request::Manual; });
  table.action("--version", "Show Clast's version", [this] { request = Request::Version; });
}

bool Console::answer(std::string_view usage, const target::OptionTable &table) const {
  if (request == Request::None)
    return false;
  finish(print(request == Request::Help     ? std::string(usage) + formatHelp(table)
               : request == Request::Manual ? formatRoff(table)
                                            : "Clast " + std::string(version()) + '\n'));
  return true;
}

Result<void> Console::print(std::string_view text) { return writeFiles({{{"-", text}}}); }

void Console::log(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void Console::report(const std::vector<Diagnostic> &diagnostics) const {
  if (diagnostics.empty())
    return;
  std::vector<Diagnostic> located = diagnostics;
  for (Diagnostic &diagnostic : located)
    if (diagnostic.location.file.empty())
      diagnostic.location = {program};
  log(formatDiagnostics(located, colour ? *colour : terminalShowsColour()));
}

void Console::report(Severity severity, std::string message) const {
  report({{severity, {}, std::move(message)}});
}

int Console::finish(const Result<void> &outcome) const {
  if (outcome)
    return EXIT_SUCCESS;
  if (outcome.error().message != alreadyReported.message)
    report(Severity::Error, outcome.error().message);
  return EXIT_FAILURE;
}

} // namespace clast::command
