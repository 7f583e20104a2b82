#include "support/os/write_signals.h"

#include <cerrno>
#include <initializer_list>

namespace clast::os {
namespace {

sigset_t setOf(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (int signal : signals)
    sigaddset(&set, signal);
  return set;
}

} // namespace

NoWriteSignals::NoWriteSignals() {
  const sigset_t both = setOf({SIGPIPE, SIGXFSZ});
  pthread_sigmask(SIG_BLOCK, &both, &blockedBefore);
  sigpending(&pendingBefore);
}

NoWriteSignals::~NoWriteSignals() {
  const int error = errno;
  for (int signal : {SIGPIPE, SIGXFSZ}) {
    const sigset_t raised = setOf({signal});
    const timespec noWait{};
    if (sigismember(&pendingBefore, signal) == 0)
      sigtimedwait(&raised, nullptr, &noWait);
  }
  pthread_sigmask(SIG_SETMASK, &blockedBefore, nullptr);
  errno = error;
}

} // namespace clast::os
