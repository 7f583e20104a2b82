#include "apps/opencl/environment.h"

#include "support/os/write_signals.h"
#include "support/text.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace clast::opencl {
namespace {

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool isOn(const char *name) {
  std::string value = variable(name);
  return !value.empty() && value != "0";
}

std::string buildOptions() {
  std::string options = variable("CLAST_OPTIONS");
  return isOn("CLAST_CHECK") ? options + " --check=" + variable("CLAST_CHECK") : options;
}

LogLevel logLevel() {
  std::string value = variable("CLAST_LOG");
  if (value.empty())
    return LogLevel::Warnings;
  auto highest = static_cast<unsigned>(LogLevel::Everything);
  return static_cast<LogLevel>(std::min(parseNumber<unsigned>(value).value_or(highest), highest));
}

} // namespace

const Environment &environment() {
  // Never destroyed, since applications call the driver from their own static destructors.
  static const auto *values = new Environment{.device = variable("CLAST_DEVICE"),
                                              .dumpFolder = variable("CLAST_DUMP_DIR"),
                                              .buildOptions = buildOptions(),
                                              .logLevel = logLevel(),
                                              .validate = isOn("CLAST_VALIDATE"),
                                              .stageTransfers = isOn("CLAST_STAGE_TRANSFERS")};
  return *values;
}

void log(LogLevel level, std::string_view message) {
  if (level <= environment().logLevel && !message.empty()) {
    os::NoWriteSignals quiet;
    std::fprintf(stderr, "clast: %.*s\n", static_cast<int>(message.size()), message.data());
  }
}

} // namespace clast::opencl
