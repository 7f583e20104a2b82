#include "support/os/shared_libraries.h"

#include <dlfcn.h>

namespace clast::os {

Result<void *> loadFunction(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (void *function = handle ? dlsym(handle, name) : nullptr)
    return function;
  const char *cause = dlerror();
  return Error{cause ? cause : std::string(library) + " lacks " + name};
}

std::string ownLibraryPath() {
  Dl_info library{};
  return dladdr(reinterpret_cast<void *>(&ownLibraryPath), &library) != 0 ? library.dli_fname : "";
}

} // namespace clast::os
