#include "compiler/pipeline/worker/channel.h"
#include "compiler/pipeline/worker/message.h"
#include "compiler/pipeline/worker/serve.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace clast::worker {
namespace {

/// A connected pair of sockets, and the process at the far end.
class Connection {
public:
  Connection() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      ends = {-1, -1};
  }
  Connection(const Connection &) = delete;
  Connection &operator=(const Connection &) = delete;
  ~Connection() {
    for (int &end : ends)
      closeEnd(end);
    reap();
  }

  bool fork(Job job, const CompileRequest &request) {
    // Unlike fork, this runs none of the application's handlers.
    process = ends[0] < 0 ? -1 : _Fork();
    if (process == 0) {
      closeEnd(ends[0]);
      serve(job, request, ends[1]);
    }
    closeEnd(ends[1]);
    return process > 0;
  }

  bool spawn(std::vector<const char *> command, const CompileRequest &request) {
    if (ends[0] < 0 || command.empty())
      return false;
    command.insert(command.end(), {workerArgument, nullptr});
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], workerSocket);
    posix_spawn_file_actions_addclosefrom_np(&actions, workerSocket + 1);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(&process, command[0], &actions, nullptr, const_cast<char **>(command.data()),
                    environ) != 0)
      process = -1;
    posix_spawn_file_actions_destroy(&actions);
    closeEnd(ends[1]);
    std::string bytes;
    encode(bytes, request);
    sendMessage(ends[0], bytes);
    return !receiveMessage(ends[0]).empty();
  }

  CompileResult awaitResult(const CompileRequest &request) {
    std::string bytes = receiveMessage(ends[0]);
    Decoder decoder(bytes);
    auto result = decoder.read<CompileResult>();
    return decoder.isComplete() ? std::move(result)
                                : failure(firstSourceOf(request), describeDeath(reap()));
  }

private:
  static void closeEnd(int &end) {
    if (end >= 0)
      close(std::exchange(end, -1));
  }

  /// The exit status, or 0 if the application has collected it already.
  int reap() {
    int status = 0;
    while (process > 0 && waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    process = -1;
    return status;
  }

  static std::string describeDeath(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGXCPU)
      return outOfTime("the limit on its time");
    const char *cause = signal != 0 ? sigdescr_np(signal) : nullptr;
    return std::string("internal error: the compiler stopped") + (cause ? ": " : "") +
           (cause ? cause : "");
  }

  std::array<int, 2> ends{};
  pid_t process = -1;
};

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

CompileResult runIsolated(Job job, const CompileRequest &request, bool imageServes) {
  Connection connection;
  bool started = __libc_single_threaded != 0
                     ? connection.fork(job, request)
                     : imageServes && connection.spawn(ownCommand(), request);
  return started ? connection.awaitResult(request) : runUnprotected(job, request);
}

} // namespace clast::worker
