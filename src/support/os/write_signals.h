#pragma once

#include <csignal>

namespace clast::os {

/// While one lives, a write of its thread to a closed pipe, or past the limit on a file's size,
/// just fails. Otherwise it raises SIGPIPE or SIGXFSZ, which would end the application.
class NoWriteSignals {
public:
  NoWriteSignals();
  NoWriteSignals(const NoWriteSignals &) = delete;
  ~NoWriteSignals();

private:
  sigset_t blockedBefore{};
  sigset_t pendingBefore{};
};

} // namespace clast::os
