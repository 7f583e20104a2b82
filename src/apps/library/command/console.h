#pragma once

#include "clast/diagnostic.h"
#include "clast/result.h"
#include "options/option_table.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace clast::command {

using Words = std::span<const std::string>;

/// The error of a command that has already shown why it failed.
inline const Error alreadyReported{};

/// What a command says to its user, and the options about that which all commands share.
class Console {
public:
  explicit Console(std::string program) : program(std::move(program)) {}

  /// Adds `--help`, `--version` and `--color`.
  void addOptions(target::OptionTable &table);
  /// Answers `--help` or `--version`, and says whether one was asked for.
  bool answer(std::string_view usage, const target::OptionTable &table) const;

  /// To standard output.
  static Result<void> print(std::string_view text);
  /// These go to standard error.
  static void log(std::string_view text);
  void report(const std::vector<Diagnostic> &diagnostics) const;
  void report(Severity severity, std::string message) const;

  /// Shows the error, if there is one, and gives the exit status.
  int finish(const Result<void> &outcome) const;

private:
  std::string program;
  std::optional<bool> colour;
  enum class Request { None, Help, Manual, Version } request = Request::None;
};

} // namespace clast::command
