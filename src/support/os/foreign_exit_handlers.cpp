#include "support/os/foreign_exit_handlers.h"

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>

#include <unistd.h>

namespace clast::os {
namespace {

constexpr long tickNanoseconds = 100'000'000;
/// A thread that runs for less than this between two ticks is blocked.
constexpr int64_t idleNanoseconds = 1'000'000;

// Only the exiting thread of a child uses these.
bool isInBracket = false;
int exitStatus = 0;
int64_t usedAtLastTick = 0;
timer_t ticker{};
struct sigaction applicationsFaultAction;

int64_t nanosecondsUsed() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return used.tv_sec * int64_t{1'000'000'000} + used.tv_nsec;
}

/// glibc takes a handler off its list before it runs it, so a second `exit` goes on with the next.
void skipStuckHandler(int signal) {
  const int64_t before = usedAtLastTick;
  usedAtLastTick = nanosecondsUsed();
  if (isInBracket && (signal == SIGSEGV || usedAtLastTick - before < idleNanoseconds))
    std::exit(exitStatus);
}

void *thisProcess() { return reinterpret_cast<void *>(intptr_t{getpid()}); }

void endChild(int status, void *parent) {
  if (thisProcess() == parent)
    return;
  std::cout.flush();
  std::fflush(nullptr);
  _exit(status);
}

// A watching thread would not do: it takes over the stack of one that the handler is about to join.
void enterBracket(int status, void *parent) {
  if (isInBracket || thisProcess() == parent)
    return;
  sigevent tick{};
  tick.sigev_signo = SIGRTMAX;
  tick.sigev_notify = SIGEV_THREAD_ID;
  tick._sigev_un._tid = gettid();
  if (timer_create(CLOCK_MONOTONIC, &tick, &ticker) != 0)
    return;
  isInBracket = true;
  exitStatus = status;
  usedAtLastTick = nanosecondsUsed();
  struct sigaction action = {};
  action.sa_handler = skipStuckHandler;
  action.sa_flags = SA_NODEFER | SA_RESTART;
  sigaction(SIGRTMAX, &action, nullptr);
  sigaction(SIGSEGV, &action, &applicationsFaultAction);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGRTMAX);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  const itimerspec period{{0, tickNanoseconds}, {0, tickNanoseconds}};
  timer_settime(ticker, 0, &period, nullptr);
}

void leaveBracket() {
  if (!isInBracket)
    return;
  isInBracket = false;
  timer_delete(ticker);
  sigaction(SIGSEGV, &applicationsFaultAction, nullptr);
}

} // namespace

// Handlers run last first.
ForeignExitHandlers::ForeignExitHandlers() { std::atexit(leaveBracket); }

ForeignExitHandlers::~ForeignExitHandlers() { on_exit(enterBracket, thisProcess()); }

void endChildrenBeforeOlderHandlers() { on_exit(endChild, thisProcess()); }

} // namespace clast::os
