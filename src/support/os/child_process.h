#pragma once

#include <array>
#include <functional>
#include <string>

namespace clast::os {

/// The descriptor on which a process from `startOwnImage` finds its socket.
constexpr int inheritedSocket = 3;

/// Only then may a copy of the process run any code.
bool hasOneThread();

/// A process at the far end of a socket. The destructor waits for it.
class ChildProcess {
public:
  ChildProcess();
  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  ~ChildProcess();

  /// Runs `work` in a copy of this process, without the application's fork and exit handlers.
  bool startCopy(const std::function<void(int socket)> &work);
  /// Runs the executable or the shared library that holds this code, with one argument.
  bool startOwnImage(const char *argument);
  /// Like that, but the process is not this one's child, so the application's `wait` never meets it
  /// (unless the application adopts orphans). It has its own session, and all signals blocked.
  bool startOwnImageAsOrphan(const char *argument);

  int socket() const { return ends[0]; }

  struct Ending {
    bool ranOutOfTime = false;
    /// The signal that killed it, in words. Empty if none did, or the application collected it.
    std::string cause;
  };
  Ending wait();

private:
  std::array<int, 2> ends{};
  int process = -1;
};

} // namespace clast::os
