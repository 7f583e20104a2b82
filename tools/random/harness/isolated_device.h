#pragma once

#include "harness/device.h"

#include <sys/types.h>

namespace clast::random {

/// A Device in a child process, so that a driver's crash or hang is one more result. The child is
/// kept between calls, and started again when it has died. The caller must not have loaded
/// a driver itself.
class IsolatedDevice {
public:
  explicit IsolatedDevice(std::string wanted) : wanted(std::move(wanted)) {}
  IsolatedDevice(const IsolatedDevice &) = delete;
  ~IsolatedDevice() { stop(); }

  Result<Description> describe();
  /// A job that takes more than `seconds` counts as a hang.
  Result<Buffers> run(Job job, unsigned seconds);
  /// Says how the child ended.
  Error stop();

private:
  Result<void> start();

  std::string wanted;
  Description description;
  pid_t child = 0;
  int socket = -1;
};

} // namespace clast::random
