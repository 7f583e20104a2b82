#pragma once

#include "compiler/pipeline/worker/worker.h"

namespace clast::worker {

/// The only argument of a process that is started as a worker.
constexpr const char *workerArgument = "--clast-worker";

/// Makes this process a worker: caps it, runs the job, sends the result to the socket and exits.
[[noreturn]] void serve(Job job, const CompileRequest &request, int socket);

/// Runs the job in this process, on a stack as large as a worker's.
CompileResult runUnprotected(Job job, const CompileRequest &request);

/// The result of a compile that ended with this one error.
CompileResult failure(SourceLocation location, std::string message);
/// The error for a compile that has used up `limit`.
std::string outOfTime(const std::string &limit);

SourceLocation firstSourceOf(const CompileRequest &request);

} // namespace clast::worker
