#include "programs.h"

#include <clast/clast.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>

namespace clast::test {
namespace {

using Owned = std::unique_ptr<const ClastResult, void (*)(const ClastResult *)>;

Owned own(const ClastResult *result) { return {result, clastRelease}; }

Owned compileText(const std::string &text, const char *options, const char *map = nullptr) {
  ClastSource source = {"k.cl", text.c_str(), 0};
  ClastSource header = {"table.h", "constant char table[] = {1, 2, 3}; and more", 34};
  ClastRequest request = {&source, 1, &header, 1, options, map};
  return own(clastCompile(&request));
}

std::string formatted(const ClastResult &result, ClastFormat format) {
  std::unique_ptr<char, void (*)(void *)> text(clastFormatReflection(&result, format), std::free);
  return text.get();
}

TEST(CApi, MirrorsTheReflection) {
  Owned result = compileText(shade, "--validate -cl-kernel-arg-info", samplerMap.c_str());
  ASSERT_TRUE(result->succeeded) << result->log;
  const ClastReflection &reflection = result->reflection;
  ASSERT_EQ(reflection.kernelCount, 1U);
  ASSERT_EQ(reflection.kernels[0].argumentCount, 5U);
  const ClastArgument &row = reflection.kernels[0].arguments[4];
  EXPECT_STREQ(row.name, "row");
  EXPECT_STREQ(row.typeName, "uint");
  EXPECT_EQ(row.kind, ClastPodPushConstant);
  EXPECT_EQ(row.offset, 4U);
  ASSERT_EQ(reflection.literalSamplerCount, 2U);
  EXPECT_EQ(reflection.literalSamplers[1].mask, 18U);
  ASSERT_EQ(reflection.specConstantCount, 3U);
  EXPECT_STREQ(reflection.specConstants[2].name, "workgroup_size_z");

  Owned read =
      own(clastReflect(static_cast<const uint32_t *>(result->output), result->outputSize / 4));
  for (ClastFormat format : {ClastSummary, ClastJson, ClastDescriptorMap})
    EXPECT_EQ(formatted(*read, format), formatted(*result, format));
}

TEST(CApi, DescribesTheBuffersOfTheModule) {
  Owned result =
      compileText("#include \"table.h\"\nkernel void k(int i) { printf(\"%d\", table[i]); }",
                  "--validate -module-constants-in-storage-buffer -printf-buffer-size=64");
  ASSERT_TRUE(result->succeeded) << result->log;
  const ClastReflection &reflection = result->reflection;
  ASSERT_GE(reflection.constants.size, 3U);
  EXPECT_EQ(reflection.constants.bytes[2], 3);
  EXPECT_EQ(reflection.variables.size, 0U);
  EXPECT_EQ(reflection.printfBuffer.size, 64U);
  ASSERT_GE(reflection.printfStringCount, 1U);
  EXPECT_STREQ(reflection.printfStrings[0].text, "%d");
}

TEST(CApi, ReportsEachFailureAsADiagnostic) {
  Owned result = compileText(faulty, nullptr);
  EXPECT_FALSE(result->succeeded);
  ASSERT_EQ(result->diagnosticCount, 1U);
  EXPECT_STREQ(result->diagnostics[0].file, "k.cl");
  EXPECT_EQ(result->diagnostics[0].line, 2U);
  EXPECT_EQ(result->diagnostics[0].severity, ClastError);

  for (const Owned &failed : {compileText(shade, "-pod-ub"), compileText(shade, "", "CLK_NONE"),
                              own(clastCompile(nullptr)), own(clastReflect(nullptr, 9))}) {
    EXPECT_FALSE(failed->succeeded);
    EXPECT_EQ(failed->diagnosticCount, 1U) << failed->log;
  }
  EXPECT_EQ(clastFormatReflection(nullptr, ClastJson), nullptr);
  clastRelease(nullptr);
}

} // namespace
} // namespace clast::test
