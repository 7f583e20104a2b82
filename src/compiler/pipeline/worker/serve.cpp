#include "compiler/pipeline/worker/serve.h"

#include "compiler/pipeline/worker/message.h"
#include "support/limits.h"
#include "support/os/caps.h"
#include "support/os/channel.h"
#include "support/os/child_process.h"
#include "support/os/large_stack.h"
#include "support/os/this_process.h"
#include "support/text.h"

#include <algorithm>
#include <cstdlib>

namespace clast::worker {
namespace {

constexpr const char *noThread = "there is no memory or no thread left for the compiler";

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr uint64_t slowdown = 10;
#else
constexpr uint64_t slowdown = 1;
#endif

/// The handler of a cap takes no context, so a worker process has one of these.
class WorkerProcess final : public Supervisor {
public:
  static inline WorkerProcess *instance = nullptr;

  WorkerProcess(const CompileRequest &request, int socket) : request(request), socket(socket) {
    instance = this;
    if (const char *text = std::getenv("CLAST_TIME_LIMIT"))
      chosenSeconds = parseNumber<uint32_t>(text).value_or(0);
  }

  [[noreturn]] void finish(const CompileResult &result) const {
    std::string bytes;
    encode(bytes, result);
    os::sendMessage(socket, bytes);
    std::_Exit(EXIT_SUCCESS);
  }

  bool ownsProcess() const override { return true; }

  void abandon(const SourceLocation &location, const std::string &message) override {
    finish(failure(location.file.empty() ? firstSourceOf(request) : location, message));
  }

  void abandonHere(const std::string &message) {
    if (!knownErrors.empty())
      finish({.diagnostics = knownErrors});
    abandon(position ? position() : SourceLocation(), message);
  }

  void allowTimeFor(uint64_t bytes) override {
    sourceBytes += bytes;
    os::setTimeCap(allowedSeconds());
  }

  uint64_t allowedSeconds() const {
    const uint64_t earned = slowdown * std::clamp(sourceBytes / limits::sourceBytesPerSecond,
                                                  limits::fewestSeconds, limits::mostSeconds);
    return chosenSeconds != 0 ? chosenSeconds : earned;
  }

private:
  const CompileRequest &request;
  int socket;
  uint64_t sourceBytes = 0;
  uint32_t chosenSeconds = 0;
};

std::string describeExcess(os::Cap cap) {
  if (cap == os::Cap::Memory)
    return "the compile needs more than the limit of " + std::to_string(limits::memory >> 20) +
           " MB of memory";
  if (cap == os::Cap::Stack)
    return "the program nests too deeply: it needs more than the limit of " +
           std::to_string(limits::stack >> 20) + " MB of stack";
  return outOfTime("the limit of " + std::to_string(os::timeCap()) + " s");
}

void onCapReached(os::Cap cap) { WorkerProcess::instance->abandonHere(describeExcess(cap)); }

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
  os::detachFromApplication(socket);
  os::runCapped({limits::memory, limits::stack, process.allowedSeconds(), onCapReached},
                [&] { process.finish(job(request, process)); });
  process.finish(failure(firstSourceOf(request), noThread));
}

CompileResult runUnprotected(Job job, const CompileRequest &request) {
  NoSupervisor supervisor;
  CompileResult result = failure(firstSourceOf(request), noThread);
  os::runOnLargeStack(limits::stack, [&] { result = job(request, supervisor); });
  return result;
}

void serveIfAsked(Job job, int argc, char **argv) {
  if (argc != 2 || std::string_view(argv[1]) != workerArgument)
    return;
  std::string bytes = os::receiveMessage(os::inheritedSocket);
  Decoder decoder(bytes);
  auto request = decoder.read<CompileRequest>();
  if (!decoder.isComplete())
    std::_Exit(EXIT_FAILURE);
  // Without this, the parent takes it that the image cannot be run.
  os::sendMessage(os::inheritedSocket, "ready");
  serve(job, request, os::inheritedSocket);
}

} // namespace clast::worker
