#include "support/os/exit_gate.h"

#include <atomic>
#include <cstdlib>
#include <thread>
#include <utility>

#include <unistd.h>

namespace clast::os {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A kernel may never end.
constexpr auto devicePatience = 5s;
/// A driver's compile does end, and cannot be left half done.
constexpr auto callPatience = 30s;
/// An interrupted call may hold a lock that the other threads wait for.
constexpr auto interruptedPatience = 1s;
constexpr auto startingTime = 10s;
constexpr auto holdTime = 2s;
/// A registration cannot be taken back, and an application may start threads without end.
constexpr unsigned maxRenewals = 4096;

constexpr ExitDeadline never = ExitDeadline::max();

std::atomic<unsigned> guardedThreads = 0;
std::atomic<bool> wasEntered = true;
std::atomic<bool> mainThreadIsKnown = false;
std::atomic<bool> wasClosed = false;
std::atomic<bool> compilingHasEnded = false;
std::atomic<ExitDeadline> closedUntil = ExitDeadline();
std::atomic<ExitDeadline> deviceDeadline = never;
std::atomic<void (*)()> exitHandler = nullptr;
std::atomic<pid_t> ownProcess = 0;

thread_local unsigned guardDepth = 0;
thread_local bool isExitingThread = false;

void enter() {
  while (true) {
    ++guardedThreads;
    const ExitDeadline until = closedUntil;
    if (until == ExitDeadline())
      return;
    if (isExitingThread || Clock::now() >= until) {
      wasEntered = true;
      return;
    }
    --guardedThreads;
    std::this_thread::sleep_for(10ms);
  }
}

/// `exit` destroys its own thread's variables before it runs any handler.
struct ThreadEnd {
  ThreadEnd() {
    if (gettid() == getpid())
      mainThreadIsKnown = true;
  }
  ~ThreadEnd() {
    if (void (*handler)() = exitHandler; handler && gettid() == getpid())
      std::atexit(handler);
    else
      renewExitHandler();
  }
};

/// Nothing tells of an `exit` on a main thread that never used a guard, so the handler has to stay
/// ahead of the static objects that a driver makes as it starts and first compiles.
void renewWhileStarting() {
  const ExitDeadline end = Clock::now() + startingTime;
  for (unsigned left = maxRenewals / 2; left != 0 && !mainThreadIsKnown && Clock::now() < end;) {
    std::this_thread::sleep_for(1ms);
    if (guardedThreads != 0 && closedUntil.load() == ExitDeadline()) {
      renewExitHandler();
      --left;
    }
  }
}

} // namespace

ExitGuard::ExitGuard() {
  thread_local const ThreadEnd threadEnd;
  if (guardDepth++ == 0)
    enter();
}

ExitGuard::~ExitGuard() {
  if (--guardDepth == 0)
    --guardedThreads;
}

ExitGuardPause::ExitGuardPause() : depth(std::exchange(guardDepth, 0)) {
  if (depth != 0)
    --guardedThreads;
}

ExitGuardPause::~ExitGuardPause() {
  guardDepth = depth;
  if (depth != 0)
    enter();
}

void yieldToExit() {
  if (const ExitDeadline deadline = deviceDeadline; deadline != never && Clock::now() >= deadline)
    const ExitGuardPause pause;
}

void closeExitGate(const std::function<void(ExitDeadline, bool interrupted)> &settle) {
  // A child that was made without the handlers of `fork`.
  if (getpid() != ownProcess)
    return;
  isExitingThread = true;
  closedUntil = never;
  const bool interrupted = guardDepth != 0;
  const ExitDeadline start = Clock::now();
  if (deviceDeadline.load() == never)
    deviceDeadline = start + devicePatience;
  if (wasEntered.exchange(false)) {
    const ExitDeadline limit = start + (interrupted ? interruptedPatience : callPatience);
    while (guardedThreads > unsigned(interrupted) && Clock::now() < limit)
      std::this_thread::sleep_for(200us);
    settle(deviceDeadline, interrupted);
  }
  wasClosed = true;
  closedUntil = Clock::now() + holdTime;
}

bool mayCompile() { return !wasClosed || (isExitingThread && !compilingHasEnded); }
void endCompiling() { compilingHasEnded = true; }

void runFirstAtExit(void (*handler)()) {
  ownProcess = getpid();
  exitHandler = handler;
  renewExitHandler();
  if (!mainThreadIsKnown)
    std::thread(renewWhileStarting).detach();
}

void renewExitHandler() {
  static std::atomic<uint64_t> renewals = 0;
  if (void (*handler)() = exitHandler; handler && renewals++ < maxRenewals)
    std::atexit(handler);
}

void forgetOtherThreads() {
  ownProcess = getpid();
  guardedThreads = guardDepth != 0;
}

} // namespace clast::os
