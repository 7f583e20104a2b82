#include "compiler/pipeline/worker/serve.h"

#include "compiler/pipeline/worker/channel.h"
#include "compiler/pipeline/worker/data_size.h"
#include "compiler/pipeline/worker/message.h"
#include "support/limits.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <new>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clast::worker {
namespace {

constexpr const char *noThread = "there is no memory or no thread left for the compiler";

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr uint64_t slowdown = 10;
#else
constexpr uint64_t slowdown = 1;
#endif

/// Runs `work` on a thread with a stack of `limits::stack` bytes, if one can be had.
void runOnLargeStack(std::function<void()> work) {
  constexpr size_t guardSize = 1 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limits::stack);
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

/// Signal handlers and the allocator take no argument, so a worker process has one of these.
class WorkerProcess final : public Supervisor {
public:
  static inline WorkerProcess *instance = nullptr;

  WorkerProcess(const CompileRequest &request, int socket) : request(request), socket(socket) {
    instance = this;
    getrlimit(RLIMIT_CPU, &originalTime);
    if (const char *text = std::getenv("CLAST_TIME_LIMIT"))
      chosenSeconds = parseNumber<uint32_t>(text).value_or(0);
  }

  [[noreturn]] void finish(const CompileResult &result) const {
    std::string bytes;
    encode(bytes, result);
    sendMessage(socket, bytes);
    _exit(0);
  }

  bool ownsProcess() const override { return true; }

  void abandon(const SourceLocation &location, const std::string &message) override {
    finish(failure(location.file.empty() ? firstSourceOf(request) : location, message));
  }

  void abandonHere(const std::string &message) {
    abandon(position ? position() : SourceLocation(), message);
  }

  /// The last word needs a little memory of its own.
  void liftMemoryCap() const { setrlimit(RLIMIT_DATA, &originalMemory); }

  void capMemory() {
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
    // A copy of the application starts with all of its memory.
    if (getrlimit(RLIMIT_DATA, &originalMemory) == 0)
      lower(RLIMIT_DATA, dataSize() + limits::memory);
#endif
  }

  void allowTimeFor(uint64_t bytes) override {
    sourceBytes += bytes;
    const rlimit limit = {allowedSeconds(), originalTime.rlim_max};
    setrlimit(RLIMIT_CPU, &limit);
  }

  rlim_t allowedSeconds() const {
    const uint64_t earned = slowdown * std::clamp(sourceBytes / limits::sourceBytesPerSecond,
                                                  limits::fewestSeconds, limits::mostSeconds);
    return std::min<rlim_t>(chosenSeconds != 0 ? chosenSeconds : earned, originalTime.rlim_cur);
  }

  static void lower(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, value);
    setrlimit(resource, &limit);
  }

  bool isStackOverflow(const void *address) const {
    uintptr_t depth = stackTop - reinterpret_cast<uintptr_t>(address);
    return depth > limits::stack / 2 && depth < limits::stack * 2;
  }

  uintptr_t stackTop = 0;

private:
  const CompileRequest &request;
  int socket;
  rlimit originalMemory = {RLIM_INFINITY, RLIM_INFINITY};
  rlimit originalTime = {RLIM_INFINITY, RLIM_INFINITY};
  uint64_t sourceBytes = 0;
  uint32_t chosenSeconds = 0;
};

void onOutOfMemory() {
  WorkerProcess::instance->liftMemoryCap();
  std::set_new_handler(nullptr);
  WorkerProcess::instance->abandonHere("the compile needs more than the limit of " +
                                       std::to_string(limits::memory >> 20) + " MB of memory");
}

void onFault(int /*signal*/, siginfo_t *info, void * /*context*/) {
  // For any other fault the default action follows, and the parent reports it.
  if (!WorkerProcess::instance->isStackOverflow(info->si_addr))
    return;
  // The overflow may have struck inside the allocator, with its lock held.
  alarm(2);
  WorkerProcess::instance->abandonHere(
      "the program nests too deeply: it needs more than the limit of " +
      std::to_string(limits::stack >> 20) + " MB of stack");
}

void onTimeUp(int /*signal*/) {
  // It may have struck inside the allocator. Should the last word hang or fail, the process dies
  // of this signal after all, and the parent reports that.
  for (int signal : {SIGALRM, SIGSEGV, SIGABRT})
    std::signal(signal, [](int) { raise(SIGXCPU); });
  alarm(1);
  const rlim_t seconds = WorkerProcess::instance->allowedSeconds();
  WorkerProcess::instance->abandonHere(outOfTime("the limit of " + std::to_string(seconds) + " s"));
}

void blockTimeSignal(bool blocks) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXCPU);
  pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
}

/// The handler must interrupt the compile's own thread, whose state it reads.
void catchTimeUp() {
  struct sigaction action = {};
  action.sa_handler = onTimeUp;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  sigaction(SIGXCPU, &action, nullptr);
  blockTimeSignal(false);
}

/// The application's handlers and blocked signals have no place in a worker.
void resetSignals() {
  for (int signal = 1; signal < SIGRTMIN; ++signal)
    std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

void catchStackOverflow(WorkerProcess &process) {
  alignas(16) static std::array<char, 1 << 17> handlerStack;
  process.stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  stack_t stack = {.ss_sp = handlerStack.data(), .ss_flags = 0, .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

/// A worker neither reads the application's input nor prints.
void closeStandardStreams(int socket) {
  int nothing = open("/dev/null", O_RDWR);
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (nothing >= 0 && stream != socket)
      dup2(nothing, stream);
}

class NoSupervisor final : public Supervisor {
public:
  bool ownsProcess() const override { return false; }
  void abandon(const SourceLocation & /*location*/, const std::string & /*message*/) override {}
};

} // namespace

CompileResult failure(SourceLocation location, std::string message) {
  CompileResult result;
  result.diagnostics.push_back({Severity::Error, std::move(location), std::move(message)});
  return result;
}

std::string outOfTime(const std::string &limit) {
  return "the compile takes more than " + limit + "; CLAST_TIME_LIMIT=SECONDS sets another";
}

SourceLocation firstSourceOf(const CompileRequest &request) {
  return {request.sources.empty() ? "" : request.sources.front().name};
}

void serve(Job job, const CompileRequest &request, int socket) {
  WorkerProcess process(request, socket);
  closeStandardStreams(socket);
  resetSignals();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  process.capMemory();
  blockTimeSignal(true);
  process.allowTimeFor(0);
  WorkerProcess::lower(RLIMIT_CORE, 0);
  std::set_new_handler(onOutOfMemory);
  // One arena, grown in large steps and never trimmed, takes the fewest system calls.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  runOnLargeStack([&] {
    catchStackOverflow(process);
    catchTimeUp();
    process.finish(job(request, process));
  });
  process.finish(failure(firstSourceOf(request), noThread));
}

CompileResult runUnprotected(Job job, const CompileRequest &request) {
  NoSupervisor supervisor;
  CompileResult result = failure(firstSourceOf(request), noThread);
  runOnLargeStack([&] { result = job(request, supervisor); });
  return result;
}

void serveIfAsked(Job job, int argc, char **argv) {
  if (argc != 2 || std::string_view(argv[1]) != workerArgument)
    return;
  std::string bytes = receiveMessage(workerSocket);
  Decoder decoder(bytes);
  auto request = decoder.read<CompileRequest>();
  if (!decoder.isComplete())
    _exit(1);
  // Without this, the parent takes it that the image cannot be run.
  sendMessage(workerSocket, "ready");
  serve(job, request, workerSocket);
}

} // namespace clast::worker
