#include "compiler/pipeline/job.h"

#include <cstdlib>

int main(int argc, char **argv) {
  clast::compiler::serveAsWorker(argc, argv);
  return EXIT_FAILURE;
}
