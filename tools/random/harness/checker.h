#pragma once

#include "harness/isolated_device.h"
#include "harness/modes.h"
#include "program/interpreter.h"

#include <algorithm>

namespace clast::random {

struct Failure {
  /// The same for failures that may have one cause. A reducer keeps it.
  std::string kind;
  std::string details;
};

/// Compares what a device computes with what the interpreter does.
class Checker {
public:
  /// `compiler` is the path of `clast`. `extraOptions` go to every build.
  Checker(std::string device, std::string compiler, std::string extraOptions)
      : device(std::move(device)), compiler(std::move(compiler)),
        extraOptions(std::move(extraOptions)) {}

  void close() { device.stop(); }
  void waitAtMost(unsigned seconds) { secondsForKernel = std::min(secondsForKernel, seconds); }
  std::optional<Failure> check(const Program &program, const Expectation &expected,
                               const Mode &mode);

  /// The kernel, with its options, arguments and expected bytes in a comment.
  std::string report(const Program &program, const Expectation &expected, const Mode &mode) const;

private:
  Result<Buffers> run(const Program &program, const Mode &mode);
  Result<std::string> compileToSpirv(const std::string &source, const std::string &options) const;
  std::string buildOptions(const Program &program, const Mode &mode) const;

  IsolatedDevice device;
  std::string compiler;
  std::string extraOptions;
  unsigned secondsForKernel = 120;
};

} // namespace clast::random
