#pragma once

#include <string>
#include <string_view>

namespace clast::os {

/// Sends the bytes after their count. A peer that is gone is no error, and raises no signal.
void sendMessage(int socket, std::string_view bytes);

/// Empty if the peer went away before the whole of it came.
std::string receiveMessage(int socket);

} // namespace clast::os
