#include "support/os/fork_handlers.h"

#include <pthread.h>

namespace clast::os {

void addForkHandlers(void (*before)(), void (*inParent)(), void (*inChild)()) {
  pthread_atfork(before, inParent, inChild);
}

} // namespace clast::os
