#include "compiler/pipeline/worker/message.h"
#include "compiler/pipeline/worker/serve.h"
#include "support/os/channel.h"
#include "support/os/child_process.h"

namespace clast::worker {
namespace {

bool startAfresh(os::ChildProcess &child, const CompileRequest &request) {
  if (!child.startOwnImage(workerArgument))
    return false;
  std::string bytes;
  encode(bytes, request);
  os::sendMessage(child.socket(), bytes);
  return !os::receiveMessage(child.socket()).empty();
}

std::string describe(const os::ChildProcess::Ending &ending) {
  if (ending.ranOutOfTime)
    return outOfTime("the limit on its time");
  return "internal error: the compiler stopped" + (ending.cause.empty() ? "" : ": " + ending.cause);
}

CompileResult awaitResult(os::ChildProcess &child, const CompileRequest &request) {
  std::string bytes = os::receiveMessage(child.socket());
  Decoder decoder(bytes);
  auto result = decoder.read<CompileResult>();
  return decoder.isComplete() ? std::move(result)
                              : failure(firstSourceOf(request), describe(child.wait()));
}

} // namespace

CompileResult runIsolated(Job job, const CompileRequest &request, bool imageServes) {
  os::ChildProcess child;
  bool started = os::hasOneThread()
                     ? child.startCopy([&](int socket) { serve(job, request, socket); })
                     : imageServes && startAfresh(child, request);
  return started ? awaitResult(child, request) : runUnprotected(job, request);
}

} // namespace clast::worker
