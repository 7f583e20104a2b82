// The floating-point options only give liberties, so their effect shows in the code alone.

#include "clast/compiler.h"

#include <gtest/gtest.h>

namespace clast {
namespace {

bool codeHas(const std::string &body, const std::string &flags, const std::string &text) {
  const std::string source = "kernel void k(global float *o, float x, float y) {" + body + "}";
  const CompileResult result =
      compile({{{"k.cl", source}}, {}, *parseOptions("-S --validate " + flags)});
  EXPECT_TRUE(result.succeeded) << formatDiagnostics(result.diagnostics);
  return result.output.find(text) != std::string::npos;
}

void expectToRemove(const std::string &option, const std::string &body, const std::string &text,
                    const std::string &others = "") {
  EXPECT_TRUE(codeHas(body, others, text)) << body;
  EXPECT_FALSE(codeHas(body, others + " " + option, text)) << body;
}

TEST(MathOptions, MadEnableFusesEachProductWithItsSum) {
  expectToRemove("-cl-mad-enable", "float p = x * y; *o = p + x;", "OpFMul");
  expectToRemove("-cl-mad-enable", "float p = -(x * y); *o = x - p;", "OpFMul");
  expectToRemove("-cl-mad-enable", "float2 p = vload2(0, o) * y; *o = p.x + x + p.y;", "OpFAdd");
}

TEST(MathOptions, OnlyUnsafeMathLetsTheDriverRegroup) {
  expectToRemove("-cl-unsafe-math-optimizations", "*o = x + y - *o;", "NoContraction",
                 "-cl-mad-enable");
}

TEST(MathOptions, NoSignedZerosDropsAnAddedZero) {
  expectToRemove("-cl-no-signed-zeros", "*o = x + 0.0f;", "OpFAdd");
}

TEST(MathOptions, FiniteMathIgnoresNan) {
  expectToRemove("-cl-finite-math-only", "*o = x - x;", "OpFSub");
  expectToRemove("-cl-finite-math-only -cl-no-signed-zeros", "*o = x * y;", "InfNanPreserve");
}

TEST(MathOptions, DenormalsAreZeroOnlyInFloat) {
  const std::string device = "--features=+float-denormals-mode,+double-denormals-mode";
  expectToRemove("-cl-denorms-are-zero", "*o = x * y;", "DenormPreserve 32", device);
  EXPECT_TRUE(codeHas("*o = x * 0.1 + y;", device + " -cl-denorms-are-zero", "DenormPreserve 64"));
}

TEST(MathOptions, RelaxedMathUsesTheInstructionsThatMeetItsBounds) {
  EXPECT_FALSE(codeHas("*o = sin(x);", "", " Sin "));
  EXPECT_TRUE(codeHas("*o = sin(x);", "-cl-fast-relaxed-math", " Sin "));
  EXPECT_FALSE(codeHas("*o = sinh(x);", "-cl-fast-relaxed-math", " Sinh "));
}

TEST(MathOptions, AMaskOfTheSignStaysAnIntegerOperation) {
  EXPECT_FALSE(codeHas("*o = as_float(as_uint(x * y) & 0x7fffffff) * y;", "-O3", " FAbs "));
  EXPECT_FALSE(codeHas("*o = ilogb(x);", "", " FAbs "));
}

TEST(MathOptions, NativeMathUsesAllInstructions) {
  EXPECT_TRUE(codeHas("*o = sinh(x);", "-cl-native-math", " Sinh "));
  EXPECT_TRUE(codeHas("*o = sinh(x);", "-use-native-builtins=sinh", " Sinh "));
}

} // namespace
} // namespace clast
