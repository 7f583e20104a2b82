#include "harness/process.h"

#include "support/text.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::random {
namespace {

/// A file in memory, for a child process to read or write.
class MemoryFile {
public:
  explicit MemoryFile(const std::string &content = "") {
    pwrite(descriptor, content.data(), content.size(), 0);
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string content() const {
    std::string content(lseek(descriptor, 0, SEEK_END), '\0');
    pread(descriptor, content.data(), content.size(), 0);
    return content;
  }

  const int descriptor = memfd_create("clast-random", MFD_CLOEXEC);
};

} // namespace

Result<ProcessOutput> runProcess(std::vector<std::string> words, const std::string &input,
                                 const std::filesystem::path &folder) {
  std::vector<char *> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });

  const MemoryFile streams[] = {MemoryFile(input), MemoryFile(), MemoryFile()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream].descriptor, stream);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  int status = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0)
    return Error{"cannot run " + inQuotes(words[0]) + ": " + std::strerror(status)};
  waitpid(child, &status, 0);
  return ProcessOutput{status == 0, streams[STDOUT_FILENO].content(),
                       streams[STDERR_FILENO].content()};
}

Result<std::vector<uint8_t>> inParallel(uint64_t jobs, uint64_t count,
                                        const std::function<uint8_t(uint64_t)> &work,
                                        const std::function<void()> &finish) {
  using Counter = std::atomic<uint64_t>;
  size_t size = sizeof(Counter) + count;
  void *shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return Error{"out of memory"};
  Counter &taken = *new (shared) Counter();
  uint8_t *results = static_cast<uint8_t *>(shared) + sizeof(Counter);
  std::fflush(stdout);
  for (uint64_t job = 0; job < jobs; ++job)
    if (fork() == 0) {
      for (uint64_t index; (index = taken++) < count; std::fflush(stdout))
        results[index] = work(index);
      finish();
      _exit(0);
    }
  while (wait(nullptr) > 0) {
  }
  std::vector<uint8_t> copy(results, results + count);
  munmap(shared, size);
  return copy;
}

} // namespace clast::random
