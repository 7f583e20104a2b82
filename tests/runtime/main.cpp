#include "runtime/clock_keeper.h"

#include <gtest/gtest.h>

int main(int argc, char **argv) {
  clast::runtime::ClockKeeper::serveIfAsked(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
