#include "support/os/pages.h"

#include <sys/mman.h>

namespace clast::os {

Pages::~Pages() {
  if (size != 0)
    munmap(start, size);
}

Pages Pages::map(uintptr_t hint, size_t size, Access access) {
  void *given =
      mmap(reinterpret_cast<void *>(hint), size,
           access == Access::None ? PROT_NONE : PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (hint ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  Pages pages;
  if (given != MAP_FAILED) {
    pages.start = static_cast<std::byte *>(given);
    pages.size = size;
  }
  return pages;
}

Pages Pages::anywhere(size_t size) { return map(0, size, Access::ReadWrite); }

Pages Pages::at(uintptr_t address, size_t size, Access access) {
  Pages pages = map(address, size, access);
  // A kernel that lacks the flag takes the address for a hint.
  return reinterpret_cast<uintptr_t>(pages.start) == address ? std::move(pages) : Pages();
}

} // namespace clast::os
