#include "compiler/pipeline/job.h"
#include "runtime/clock_keeper.h"

#include <cstdlib>

/// The dynamic loader runs the driver's library as the driver's own helper processes.
int main(int argc, char **argv) {
  clast::compiler::serveAsWorker(argc, argv);
  clast::runtime::ClockKeeper::serveIfAsked(argc, argv);
  return EXIT_FAILURE;
}
