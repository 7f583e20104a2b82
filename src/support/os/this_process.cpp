#include "support/os/this_process.h"

#include <csignal>
#include <initializer_list>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clast::os {

void ignoreFileSizeSignal() { std::signal(SIGXFSZ, SIG_IGN); }

void detachFromApplication(int keptDescriptor) {
  int nothing = open("/dev/null", O_RDWR);
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (nothing >= 0 && stream != keptDescriptor)
      dup2(nothing, stream);

  for (int signal = 1; signal < SIGRTMIN; ++signal)
    std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
}

} // namespace clast::os
