#include "support/os/lent_descriptor.h"

#include <fcntl.h>
#include <unistd.h>

namespace clast::os {
namespace {

/// A closed descriptor's number may be in use again, even for the same device. Only those of one
/// open file share their status flags.
bool shareOpenFile(int first, int second) {
  const int flags = fcntl(first, F_GETFL);
  if (flags < 0 || fcntl(second, F_GETFL) != flags)
    return false;
  fcntl(first, F_SETFL, flags ^ O_NONBLOCK);
  const bool follows = fcntl(second, F_GETFL) == (flags ^ O_NONBLOCK);
  fcntl(first, F_SETFL, flags);
  return follows;
}

} // namespace

LentDescriptor::LentDescriptor(int original)
    : original(original), copy(fcntl(original, F_DUPFD_CLOEXEC, 0)) {}

LentDescriptor::~LentDescriptor() {
  if (copy >= 0 && shareOpenFile(original, copy))
    close(copy);
}

void LentDescriptor::closeOriginal() const { close(original); }

} // namespace clast::os
