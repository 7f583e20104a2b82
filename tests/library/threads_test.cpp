#include "programs.h"

#include <clast/compiler.h>
#include <gtest/gtest.h>

#include <array>
#include <latch>
#include <set>
#include <thread>

namespace clast::test {
namespace {

constexpr size_t threadCount = 16;

CompileRequest requestNumber(size_t number) {
  constexpr std::array functions = {"sin(x)", "pow(x, y)", "fma(x, y, x)",
                                    "printf(\"%f\", x) + cbrt(y)"};
  constexpr std::array options = {"-O0 -pod-ubo", "-cl-fast-relaxed-math -g --features=-int64",
                                  "-physical-storage-buffers -cl-std=CL3.0",
                                  "--target=vulkan1.3 -cl-std=CLC++2021 -S"};
  std::string kernel = "\nkernel void k" + std::to_string(number) +
                       "(global float *out, float x, float y) { *out = VALUE; }";
  return {{{"k.cl", "#include \"value.h\"\n" + shade + kernel}},
          {{"value.h", std::string("#define VALUE ") + functions[number % functions.size()]}},
          *parseOptions(std::string("--validate ") + options[number / functions.size()])};
}

TEST(Threads, SixteenGetTheSameBytesAsOne) {
  // The threads come first, so that they also race for whatever is set up on first use.
  std::array<CompileResult, threadCount> together;
  std::latch start(threadCount);
  std::vector<std::jthread> threads;
  threads.reserve(threadCount);
  for (size_t number = 0; number < threadCount; ++number)
    threads.emplace_back([&, number] {
      start.arrive_and_wait();
      together[number] = compile(requestNumber(number));
    });
  threads.clear();

  std::set<std::string> distinct;
  for (size_t number = 0; number < threadCount; ++number) {
    ASSERT_TRUE(together[number].succeeded) << formatDiagnostics(together[number].diagnostics);
    EXPECT_TRUE(together[number].output == compile(requestNumber(number)).output) << number;
    distinct.insert(together[number].output);
  }
  EXPECT_EQ(distinct.size(), threadCount);
}

} // namespace
} // namespace clast::test
