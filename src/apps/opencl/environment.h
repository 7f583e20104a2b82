#pragma once

#include <string>
#include <string_view>

namespace clast::opencl {

enum class LogLevel { Quiet, Warnings, Errors, Everything };

/// The driver's environment variables, read once.
struct Environment {
  std::string device;
  std::string dumpFolder;
  std::string buildOptions;
  LogLevel logLevel = LogLevel::Warnings;
  bool validate = false;
  bool stageTransfers = false;
};

const Environment &environment();

/// Writes a line to standard error if CLAST_LOG asks for that level.
void log(LogLevel level, std::string_view message);

} // namespace clast::opencl
