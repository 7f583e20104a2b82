// Runs the programs in kernels/, which check their own results with the macros of check.h.

#include "clast/options.h"
#include "harness.h"

#include <cstring>
#include <fstream>
#include <sstream>

namespace clast::tests {
namespace {

class Kernels : public BuiltinTest {
protected:
  void check(const std::string &file, const runtime::Range &range = {}) {
    std::stringstream source;
    source << std::ifstream(CLAST_KERNELS "/" + file).rdbuf();
    options.language.includeDirectories = {CLAST_KERNELS};
    constexpr size_t scratchSize = 16384;
    Bytes bytes(3 * sizeof(uint32_t));
    Bytes scratch(scratchSize);
    run(source.str(), {&bytes, &scratch}, range);

    uint32_t report[3] = {};
    std::memcpy(report, bytes.data(), sizeof report);
    EXPECT_GT(report[0], 0U) << file << " checks nothing";
    EXPECT_EQ(report[1], 0U) << file << ":" << report[1] << ": the check fails";
  }

  static runtime::Range twoGroupsOf(runtime::Size3 size) {
    return {3, {2ULL * size[0], size[1], size[2]}, {}, size};
  }
};

TEST_P(Kernels, Relational) { check("relational.cl"); }
TEST_P(Kernels, Geometric) { check("geometric.cl"); }
TEST_P(Kernels, MathOverloads) { check("math.cl"); }
TEST_P(Kernels, Memory) { check("memory.cl"); }
TEST_P(Kernels, IntegerProducts) { check("products.cl"); }
TEST_P(Kernels, Atomics) { check("atomics.cl", twoGroupsOf({32, 1, 1})); }
TEST_P(Kernels, WorkGroups) { check("work_groups.cl", twoGroupsOf({5, 3, 2})); }
TEST_P(Kernels, Subgroups) { check("subgroups.cl", twoGroupsOf({37, 1, 1})); }

TEST_P(Kernels, SubgroupsInOpenCL20) {
  options.language.standard = Standard::CL2_0;
  options.language.warningsAsErrors = true;
  check("subgroups.cl", twoGroupsOf({12, 1, 1}));
}

TEST_P(Kernels, Denormals) {
  if (!options.device.float64)
    GTEST_SKIP() << "the device has no doubles";
  check("denormals.cl", twoGroupsOf({37, 1, 1}));
}

TEST_P(Kernels, RelaxedMath) {
  options.math.unsafeOptimizations = options.math.fastRelaxed = true;
  if (GetParam() == Profile::Native)
    options.language.defines = {"DEVICE_IS_KNOWN"};
  check("relaxed_math.cl");
}

TEST_P(Kernels, UnoptimizedCode) {
  options.optimization = Optimization::O0;
  check("memory.cl");
  check("work_groups.cl", twoGroupsOf({4, 2, 1}));
}

CLAST_TEST_ON_PROFILES(Kernels);

} // namespace
} // namespace clast::tests
