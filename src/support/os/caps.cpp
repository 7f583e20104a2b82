#include "support/os/caps.h"

#include "support/os/large_stack.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <new>

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clast::os {
namespace {

/// Signal handlers and the allocator take no argument.
struct {
  Caps caps;
  rlimit originalMemory = {RLIM_INFINITY, RLIM_INFINITY};
  rlimit originalTime = {RLIM_INFINITY, RLIM_INFINITY};
  uintptr_t stackTop = 0;
} state;

void capMemory() {
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
  // A copy of an application starts with all of its memory, which is the sixth of these numbers.
  std::array<uint64_t, 6> pages{};
  std::ifstream usage("/proc/self/statm");
  for (uint64_t &count : pages)
    usage >> count;
  getrlimit(RLIMIT_DATA, &state.originalMemory);
  rlimit limit = state.originalMemory;
  limit.rlim_cur =
      std::min<rlim_t>(limit.rlim_cur, pages.back() * sysconf(_SC_PAGESIZE) + state.caps.memory);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

void onOutOfMemory() {
  // The last word needs a little memory of its own.
  setrlimit(RLIMIT_DATA, &state.originalMemory);
  std::set_new_handler(nullptr);
  state.caps.onReached(Cap::Memory);
}

void onFault(int /*signal*/, siginfo_t *info, void * /*context*/) {
  uintptr_t depth = state.stackTop - reinterpret_cast<uintptr_t>(info->si_addr);
  // For any other fault the default action follows, and the parent reports it.
  if (depth <= state.caps.stack / 2 || depth >= state.caps.stack * 2)
    return;
  // The overflow may have struck inside the allocator, with its lock held.
  alarm(2);
  state.caps.onReached(Cap::Stack);
}

void blockTimeSignal(bool blocks) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXCPU);
  pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
}

void onTimeUp(int /*signal*/) {
  // It may have struck inside the allocator. Should the last word hang or fail, the process dies
  // of this signal after all, and the parent reports that.
  for (int signal : {SIGALRM, SIGSEGV, SIGABRT})
    std::signal(signal, [](int) {
      // The alarm may go to the thread that waits for the job.
      blockTimeSignal(false);
      raise(SIGXCPU);
    });
  alarm(1);
  state.caps.onReached(Cap::Time);
}

/// The handler must interrupt the job's own thread, whose state it reads.
void catchTimeUp() {
  struct sigaction action = {};
  action.sa_handler = onTimeUp;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  sigaction(SIGXCPU, &action, nullptr);
  blockTimeSignal(false);
}

void catchStackOverflow() {
  alignas(16) static std::array<char, 1 << 17> handlerStack;
  state.stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  stack_t stack = {.ss_sp = handlerStack.data(), .ss_flags = 0, .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

/// One arena, grown in large steps and never trimmed, takes the fewest system calls.
void tuneAllocator() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

} // namespace

void runCapped(const Caps &caps, const std::function<void()> &job) {
  state.caps = caps;
  capMemory();
  std::set_new_handler(onOutOfMemory);
  tuneAllocator();
  blockTimeSignal(true);
  getrlimit(RLIMIT_CPU, &state.originalTime);
  setTimeCap(caps.seconds);
  runOnLargeStack(caps.stack, [&] {
    catchStackOverflow();
    catchTimeUp();
    job();
  });
}

void setTimeCap(uint64_t seconds) {
  state.caps.seconds = std::min<uint64_t>(seconds, state.originalTime.rlim_cur);
  const rlimit limit = {state.caps.seconds, state.originalTime.rlim_max};
  setrlimit(RLIMIT_CPU, &limit);
}

uint64_t timeCap() { return state.caps.seconds; }

} // namespace clast::os
