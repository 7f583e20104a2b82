#include "compiler/pipeline/worker/data_size.h"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clast::worker {
namespace {

std::optional<uint64_t> readDataSize() {
  FILE *usage = std::fopen("/proc/self/statm", "re");
  if (!usage)
    return std::nullopt;
  unsigned long pages = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote it.
  bool isRead = std::fscanf(usage, "%*u %*u %*u %*u %*u %lu", &pages) == 1;
  std::fclose(usage);
  return isRead ? std::optional(pages * sysconf(_SC_PAGESIZE)) : std::nullopt;
}

bool canMapPage() {
  void *page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return page != MAP_FAILED && munmap(page, 1) == 0;
}

/// Bisects for the lowest limit that leaves room for a page. The kernel logs a refusal, so this is
/// only for a system without /proc, such as a plain chroot.
uint64_t probeDataSize() {
  constexpr rlim_t addressSpace = rlim_t{1} << 47;
  constexpr rlim_t precision = 1 << 20;
  rlimit original{};
  getrlimit(RLIMIT_DATA, &original);
  rlim_t tooLow = 0;
  rlim_t enough = std::min(original.rlim_cur, addressSpace);
  while (enough - tooLow > precision) {
    const rlimit trial = {tooLow + (enough - tooLow) / 2, original.rlim_max};
    setrlimit(RLIMIT_DATA, &trial);
    (canMapPage() ? enough : tooLow) = trial.rlim_cur;
  }
  setrlimit(RLIMIT_DATA, &original);
  return enough;
}

} // namespace

uint64_t dataSize() {
  std::optional<uint64_t> size = readDataSize();
  return size ? *size : probeDataSize();
}

} // namespace clast::worker
