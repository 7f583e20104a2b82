#include "support/os/large_stack.h"

#include <pthread.h>

namespace clast::os {

void runOnLargeStack(size_t bytes, std::function<void()> work) {
  constexpr size_t guardSize = 1 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_attr_setguardsize(&attributes, guardSize);
  pthread_t thread{};
  auto start = [](void *pointer) -> void * {
    (*static_cast<std::function<void()> *>(pointer))();
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, start, &work) == 0)
    pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

} // namespace clast::os
