#include "compiler/pipeline/job.h"
#include "compiler/pipeline/worker/worker.h"

namespace clast::compiler {

// This stands alone in its file, so that it is linked only where it is called.
void serveAsWorker(int argc, char **argv) { worker::serveIfAsked(runJob, argc, argv); }

} // namespace clast::compiler
