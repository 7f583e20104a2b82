#include "harness/isolated_device.h"

#include "support/try.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::random {
namespace {

/// Moves values through a socket. One function describes both directions, so they cannot disagree.
class Channel {
public:
  enum Direction { Send, Receive };

  Channel(int socket, Direction direction) : socket(socket), direction(direction) {}

  template <class... Values> bool operator()(Values &...values) { return (move(values) && ...); }

private:
  bool moveBytes(void *data, size_t size) {
    if (size == 0)
      return true;
    ssize_t moved = direction == Send ? send(socket, data, size, MSG_NOSIGNAL)
                                      : recv(socket, data, size, MSG_WAITALL);
    return moved > 0 && moveBytes(static_cast<char *>(data) + moved, size - moved);
  }

  template <class T> bool move(T &value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      return moveBytes(&value, sizeof value);
    } else {
      size_t size = value.size();
      if (!move(size))
        return false;
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
        return moveBytes(value.data(), size * sizeof value[0]);
      return std::ranges::all_of(value, [&](auto &item) { return move(item); });
    }
  }

  bool move(Argument &argument) {
    return (*this)(argument.kind, argument.bytes, argument.original, argument.origin,
                   argument.size);
  }
  bool move(Description &device) { return (*this)(device.name, device.isClast, device.dialect); }
  bool move(Launch &launch) { return (*this)(launch.kernel, launch.arguments); }
  bool move(Workload &work) {
    return (*this)(work.arguments, work.launches, work.groupSize, work.groupCount);
  }
  bool move(Job &job) { return (*this)(job.code, job.isSpirv, job.options, job.workload); }

  int socket;
  Direction direction;
};

template <class T> bool reply(int socket, Result<T> result) {
  std::string error = result ? "" : result.error().message;
  Channel send(socket, Channel::Send);
  return send(error) && (!result || send(*result));
}

/// Nothing if the other side is gone.
template <class T> std::optional<Result<T>> awaitReply(int socket) {
  Channel receive(socket, Channel::Receive);
  std::string error;
  T value;
  if (!receive(error) || (error.empty() && !receive(value)))
    return std::nullopt;
  return error.empty() ? Result<T>(std::move(value)) : Error{error};
}

[[noreturn]] void serve(int socket, const std::string &wanted) {
  Result<Device> device = Device::open(wanted);
  reply(socket, device ? Result<Description>(device->describe()) : device.error());
  unsigned seconds = 0;
  for (Job job; device && Channel(socket, Channel::Receive)(job, seconds);) {
    alarm(seconds);
    reply(socket, device->run(job));
    alarm(0);
  }
  _exit(0);
}

} // namespace

Result<void> IsolatedDevice::start() {
  if (child > 0)
    return {};
  // Another thread's child must not inherit this one's end, or its death would go unnoticed.
  static std::mutex forking;
  std::unique_lock lock(forking);
  int ends[2];
  child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
  if (child < 0)
    return Error{std::string("cannot start a process: ") + std::strerror(errno)};
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0)
    serve(ends[1], wanted);
  lock.unlock();
  socket = ends[0];
  std::optional<Result<Description>> greeting = awaitReply<Description>(socket);
  if (greeting && *greeting) {
    description = **greeting;
    return {};
  }
  Error end = stop();
  return greeting ? greeting->error() : end;
}

Error IsolatedDevice::stop() {
  int status = 0;
  if (child > 0) {
    // Later children hold this end too, so closing it would not tell the child.
    shutdown(socket, SHUT_RDWR);
    close(socket);
    waitpid(std::exchange(child, 0), &status, 0);
  }
  if (!WIFSIGNALED(status))
    return {"the driver ended its process"};
  if (WTERMSIG(status) == SIGALRM)
    return {"the driver hung"};
  return {std::string("the driver crashed: ") + strsignal(WTERMSIG(status))};
}

Result<Description> IsolatedDevice::describe() {
  CLAST_TRY(start());
  return description;
}

Result<Buffers> IsolatedDevice::run(Job job, unsigned seconds) {
  CLAST_TRY(start());
  Channel(socket, Channel::Send)(job, seconds);
  std::optional<Result<Buffers>> result = awaitReply<Buffers>(socket);
  return result ? std::move(*result) : stop();
}

} // namespace clast::random
