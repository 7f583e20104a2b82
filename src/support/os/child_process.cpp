#include "support/os/child_process.h"

#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::os {
namespace {

void closeEnd(int &end) {
  if (end >= 0)
    close(std::exchange(end, -1));
}

/// The command that runs the image with this code. A shared library is run by the dynamic loader.
std::vector<const char *> ownCommand() {
  Dl_info image{};
  link_map *map = nullptr;
  if (dladdr1(reinterpret_cast<void *>(&ownCommand), &image, reinterpret_cast<void **>(&map),
              RTLD_DL_LINKMAP) == 0)
    return {};
  if (*map->l_name == '\0')
    return {"/proc/self/exe"};
  Dl_info loader{};
  if (dladdr(reinterpret_cast<void *>(getauxval(AT_BASE)), &loader) == 0)
    return {};
  return {loader.dli_fname, map->l_name};
}

} // namespace

bool hasOneThread() { return __libc_single_threaded != 0; }

ChildProcess::ChildProcess() {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    ends = {-1, -1};
}

ChildProcess::~ChildProcess() {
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
  std::vector<const char *> command = ownCommand();
  if (ends[0] < 0 || command.empty())
    return false;
  command.insert(command.end(), {argument, nullptr});
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], inheritedSocket);
  posix_spawn_file_actions_addclosefrom_np(&actions, inheritedSocket + 1);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (posix_spawn(&process, command[0], &actions, nullptr, const_cast<char **>(command.data()),
                  environ) != 0)
    process = -1;
  posix_spawn_file_actions_destroy(&actions);
  closeEnd(ends[1]);
  return process > 0;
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
