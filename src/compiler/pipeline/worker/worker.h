#pragma once

#include "clast/compiler.h"
#include "support/supervisor.h"

/// A compile runs in a process of its own, under caps on memory, stack and time, so that no input
/// can take down the application that asked for it.
namespace clast::worker {

using Job = CompileResult (*)(const CompileRequest &request, Supervisor &supervisor);

/// Runs the job in a copy of this process if it has one thread, and otherwise in a new process that
/// runs the executable or shared library that holds this code, if that calls `serveIfAsked`.
/// Where neither can be started, the job runs here, without caps.
CompileResult runIsolated(Job job, const CompileRequest &request, bool imageServes);

/// If this process was started by `runIsolated`, runs the job and never returns.
void serveIfAsked(Job job, int argc, char **argv);

} // namespace clast::worker
