#pragma once

#include "harness/isolated_device.h"
#include "harness/modes.h"
#include "harness/test_case.h"

#include <algorithm>

namespace clast::random {

struct Failure {
  /// The same for failures that may have one cause. A reducer keeps it.
  std::string kind;
  std::string details;
  /// The driver failed the launch because the device cut a long loop short, and said so.
  bool isRefusal = false;
};

/// Compares what a device computes with the reference.
class Checker {
public:
  /// `compiler` is the path of `clast`. `extraOptions` go to every build. A build and its launches
  /// may take `seconds`.
  Checker(std::string device, std::string compiler, std::string extraOptions, unsigned seconds)
      : device(std::move(device)), compiler(std::move(compiler)),
        extraOptions(std::move(extraOptions)), secondsForKernel(seconds) {}

  void close() { device.stop(); }
  void waitAtMost(unsigned seconds) { secondsForKernel = std::min(secondsForKernel, seconds); }
  std::optional<Failure> check(const TestCase &test, const Mode &mode);

  /// The source, with its options, arguments and expected bytes in a comment.
  std::string report(const TestCase &test, const Mode &mode) const;

private:
  Result<Buffers> run(const TestCase &test, const Mode &mode);
  Result<std::string> compileToSpirv(const std::string &source, const std::string &options) const;
  std::string buildOptions(const TestCase &test, const Mode &mode) const;

  IsolatedDevice device;
  std::string compiler;
  std::string extraOptions;
  unsigned secondsForKernel;
};

} // namespace clast::random
