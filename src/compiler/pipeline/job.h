#pragma once

#include "clast/compiler.h"
#include "support/supervisor.h"

namespace clast::compiler {

/// The whole of a compile, in the calling process and on the calling thread.
CompileResult runJob(const CompileRequest &request, Supervisor &supervisor);

/// Lets `compile` start this executable or library as its worker. It is called first thing in
/// `main`, and never returns in a worker.
void serveAsWorker(int argc, char **argv);

} // namespace clast::compiler
