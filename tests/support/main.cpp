#include <gtest/gtest.h>

#include <cstdlib>
#include <sstream>
#include <string>

/// Run by hand, a test program gets the environment that CTest would give it, where none is set.
int main(int argc, char **argv) {
  std::istringstream defaults(CLAST_TEST_ENVIRONMENT);
  for (std::string name, value; std::getline(defaults, name, '=') && std::getline(defaults, value);)
    setenv(name.c_str(), value.c_str(), 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
