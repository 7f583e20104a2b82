#pragma once

#include <chrono>
#include <functional>

/// `exit` destroys the static objects of every library while the process's other threads run on,
/// and a Vulkan driver crashes if one of them is inside it. This gate lets the exiting thread wait
/// until none is, and keeps them out. It takes no lock, as `exit` may be called by a signal
/// handler.
namespace clast::os {

/// While one lives, `closeExitGate` waits for its thread. They may nest.
class ExitGuard {
public:
  ExitGuard();
  ExitGuard(const ExitGuard &) = delete;
  ~ExitGuard();
};

/// Suspends the thread's guards, for a wait or a callback that may never end.
class ExitGuardPause {
public:
  ExitGuardPause();
  ExitGuardPause(const ExitGuardPause &) = delete;
  ~ExitGuardPause();

private:
  unsigned depth;
};

/// For each turn of a wait for a device: stops the thread if the exit has lost patience with it.
void yieldToExit();

using ExitDeadline = std::chrono::steady_clock::time_point;

/// For an exit handler. Waits for the guarded threads, and then calls `settle`, which may wait for
/// devices until the deadline. `interrupted` says that this thread is itself inside a guard.
///
/// The gate opens again a moment later: by then the process is gone, unless a destructor of the
/// application is waiting for one of the threads that are held.
void closeExitGate(const std::function<void(ExitDeadline, bool interrupted)> &settle);

/// Whether this thread may still run a library's code that makes and uses static objects, such as a
/// compiler. Once the gate has been closed only the exiting thread may, and after `endCompiling`
/// none.
bool mayCompile();
void endCompiling();

/// Exit handlers run last first, and libraries register theirs at any time. So this registers
/// `handler` now, and again when a thread that has used a guard calls `exit`.
void runFirstAtExit(void (*handler)());
/// Registers it once more, for an `exit` on any other thread.
void renewExitHandler();

/// In the child of a `fork`, where the parent's other threads do not exist.
void forgetOtherThreads();

} // namespace clast::os
