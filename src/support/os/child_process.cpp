#include "support/os/child_process.h"

#include "support/os/blocked_signals.h"

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// glibc's other name for `clone`. An application's ThreadSanitizer takes that one for a fork.
// NOLINTNEXTLINE(clang-diagnostic-reserved-identifier, readability-identifier-naming)
extern "C" int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);

namespace clast::os {
namespace {

constexpr size_t goBetweenStackSize = 256 << 10;

void closeEnd(int &end) {
  if (end >= 0)
    close(std::exchange(end, -1));
}

/// The command that runs the image with this code. A shared library is run by the dynamic loader.
std::vector<const char *> ownCommand(const char *argument) {
  Dl_info image{};
  link_map *map = nullptr;
  if (dladdr1(reinterpret_cast<void *>(&ownCommand), &image, reinterpret_cast<void **>(&map),
              RTLD_DL_LINKMAP) == 0)
    return {};
  if (*map->l_name == '\0')
    return {"/proc/self/exe", argument, nullptr};
  Dl_info loader{};
  if (dladdr(reinterpret_cast<void *>(getauxval(AT_BASE)), &loader) == 0)
    return {};
  return {loader.dli_fname, map->l_name, argument, nullptr};
}

/// All that starting it needs, so that `spawn` allocates nothing.
class OwnImage {
public:
  OwnImage(const char *argument, int socket, short flags) {
    if (socket >= 0)
      command = ownCommand(argument);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, flags);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, inheritedSocket);
    posix_spawn_file_actions_addclosefrom_np(&actions, inheritedSocket + 1);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  OwnImage(const OwnImage &) = delete;
  ~OwnImage() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }

  /// The process, or -1.
  int spawn() const {
    int process = -1;
    const bool started =
        !command.empty() && posix_spawn(&process, command[0], &actions, &attributes,
                                        const_cast<char **>(command.data()), environ) == 0;
    return started ? process : -1;
  }

private:
  std::vector<const char *> command;
  posix_spawnattr_t attributes{};
  posix_spawn_file_actions_t actions{};
};

} // namespace

bool hasOneThread() { return __libc_single_threaded != 0; }

ChildProcess::ChildProcess() {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    ends = {-1, -1};
}

ChildProcess::~ChildProcess() {
  // A child that the application has forked holds the socket too.
  shutdown(ends[0], SHUT_RDWR);
  for (int &end : ends)
    closeEnd(end);
  wait();
}

bool ChildProcess::startCopy(const std::function<void(int socket)> &work) {
  process = ends[0] < 0 ? -1 : _Fork();
  if (process == 0) {
    closeEnd(ends[0]);
    work(ends[1]);
    _exit(0);
  }
  closeEnd(ends[1]);
  return process > 0;
}

bool ChildProcess::startOwnImage(const char *argument) {
  process = OwnImage(argument, ends[1], 0).spawn();
  closeEnd(ends[1]);
  return process > 0;
}

bool ChildProcess::startOwnImageAsOrphan(const char *argument) {
  // Its parent is a go-between that ends at once without a signal, which hides that from `wait`.
  // The go-between borrows this thread's memory, so it may take no lock and run no signal handler.
  const OwnImage image(argument, ends[1], POSIX_SPAWN_SETSID);
  bool started = false;
  auto work = [&] { started = image.spawn() > 0; };
  auto run = [](void *given) { return (*static_cast<decltype(work) *>(given))(), 0; };
  std::vector<std::max_align_t> stack(goBetweenStackSize / sizeof(std::max_align_t));
  const BlockedSignals blocked;
  const int goBetween = __clone(run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &work);
  if (goBetween > 0)
    waitpid(goBetween, nullptr, __WCLONE);
  closeEnd(ends[1]);
  return started;
}

ChildProcess::Ending ChildProcess::wait() {
  int status = 0;
  while (process > 0 && waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  process = -1;
  if (!WIFSIGNALED(status))
    return {};
  const char *cause = sigdescr_np(WTERMSIG(status));
  return {WTERMSIG(status) == SIGXCPU, cause ? cause : ""};
}

} // namespace clast::os
