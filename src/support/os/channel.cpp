#include "support/os/channel.h"

#include <cerrno>
#include <sys/socket.h>

namespace clast::os {
namespace {

template <class Transfer> bool transferAll(size_t size, Transfer transfer) {
  for (size_t done = 0; done < size;) {
    ssize_t count = transfer(done);
    if (count > 0)
      done += count;
    else if (count == 0 || errno != EINTR)
      return false;
  }
  return true;
}

bool sendAll(int socket, const char *bytes, size_t size) {
  return transferAll(
      size, [&](size_t done) { return send(socket, bytes + done, size - done, MSG_NOSIGNAL); });
}

bool receiveAll(int socket, char *bytes, size_t size) {
  return transferAll(size, [&](size_t done) { return recv(socket, bytes + done, size - done, 0); });
}

} // namespace

void sendMessage(int socket, std::string_view bytes) {
  size_t size = bytes.size();
  if (sendAll(socket, reinterpret_cast<const char *>(&size), sizeof size))
    sendAll(socket, bytes.data(), bytes.size());
}

std::string receiveMessage(int socket) {
  size_t size = 0;
  if (!receiveAll(socket, reinterpret_cast<char *>(&size), sizeof size))
    return {};
  std::string bytes(size, '\0');
  return receiveAll(socket, bytes.data(), size) ? bytes : std::string();
}

} // namespace clast::os
