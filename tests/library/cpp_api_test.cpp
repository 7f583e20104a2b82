#include "programs.h"

#include <clast/compiler.h>
#include <clast/formats.h>
#include <gtest/gtest.h>

#include <thread>

namespace clast::test {
namespace {

CompileResult compileWith(const std::string &options, std::vector<Source> sources,
                          std::vector<Source> headers = {}) {
  return compile({std::move(sources), std::move(headers), *parseOptions(options + " --validate")});
}

TEST(CppApi, GivesTheModuleAndItsReflection) {
  CompileResult result = compileWith("-pod-ubo", {{"shade.cl", shade}});
  ASSERT_TRUE(result.succeeded) << formatDiagnostics(result.diagnostics);
  const std::vector<Argument> &arguments = result.reflection.kernels.at(0).arguments;
  EXPECT_EQ(arguments.at(2).kind, ArgumentKind::SampledImage);
  EXPECT_EQ(arguments.at(3).specId, 3U);
  EXPECT_EQ(arguments.at(4).name, "row");
  EXPECT_EQ(arguments.at(4).kind, ArgumentKind::PodUniformBuffer);
  EXPECT_EQ(arguments.at(4).descriptor.binding, 2U);
  EXPECT_EQ(arguments.at(4).offset, 4U);
  EXPECT_EQ(formatJson(*reflect(result.words())), formatJson(result.reflection));
}

TEST(CppApi, LinksSourcesWithHeadersFromMemory) {
  CompileResult linked = compileWith(
      "",
      {{"a.cl", "#include \"lib/f.h\"\nkernel void k(global int *out) { *out = f(); }"},
       {"b.cl", "#include <lib/f.h>\nint f(void) { return VALUE; }"}},
      {{"lib/f.h", "#include \"value.h\"\nint f(void);"}, {"lib/value.h", "#define VALUE 7"}});
  ASSERT_TRUE(linked.succeeded) << formatDiagnostics(linked.diagnostics);
  EXPECT_EQ(linked.output,
            compileWith("", {{"k.cl", "kernel void k(global int *out) { *out = 7; }"}}).output);
  EXPECT_TRUE(linked.includedFiles.empty());
}

TEST(CppApi, DiagnosticsAreValuesAndNothingIsPrinted) {
  testing::internal::CaptureStderr();
  CompileResult result = compileWith("", {{"k.cl", "#include \"k.h\""}}, {{"k.h", faulty}});
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_FALSE(result.succeeded);
  EXPECT_EQ(result.output, "");
  const Diagnostic &error = result.diagnostics.at(0);
  EXPECT_EQ(error.severity, Severity::Error);
  EXPECT_EQ(error.location.file, "k.h");
  EXPECT_EQ(error.location.line, 2U);
  EXPECT_EQ(error.location.column, 10U);
  EXPECT_EQ(error.sourceLine, "  *out = oops;");
}

TEST(CppApi, SamplerMapErrorsHavePositions) {
  const std::string entry = "CLK_FILTER_LINEAR|CLK_ADDRESS_NONE|CLK_NORMALIZED_COORDS_TRUE";
  EXPECT_EQ(*parseSamplerMap(samplerMap, "map"), (std::vector<uint32_t>{39, 18}));
  for (const auto &[text, expected] : std::vector<std::pair<std::string, std::string>>{
           {" \n", "map:1:1: error: the sampler map is empty"},
           {entry + ",\n," + entry, "map:2:1: error: empty sampler entry"},
           {entry + ",\n", "map:1:62: error: empty sampler entry"},
           {entry + "|", "map:1:63: error: expected a CLK_* name"},
           {entry + "\r\n" + entry, "map:2:1: error: expected '|' or ','"},
           {entry + "|CLK_FILTER_NEAREST", "map:1:63: error: the sampler has a second filter"},
           {"\nCLK_FILTER_LINEAR|CLK_ADDRESS_NONE", "map:2:1: error: the sampler has no coord"}})
    EXPECT_EQ(formatDiagnostics({parseSamplerMap(text, "map").error()}).substr(0, expected.size()),
              expected);
}

TEST(CppApi, RefusesBadRequests) {
  EXPECT_FALSE(compile({}).succeeded);
  EXPECT_FALSE(parseOptions("-pod-ubo -pod-pushconstant"));
  EXPECT_FALSE(parseOptions("-DA='b c"));
}

TEST(CppApi, OptionsTellApostrophesFromQuotes) {
  using Words = std::vector<std::string>;
  auto folders = [](const char *text) { return parseOptions(text)->language.includeDirectories; };
  EXPECT_EQ(folders("-I /o'neil/a -I/o'neil/b"), (Words{"/o'neil/a", "/o'neil/b"}));
  EXPECT_EQ(folders("-I kids' -I /'90s"), (Words{"kids'", "/'90s"}));
  EXPECT_EQ(folders("-I'a' -I 'b c' -I /'d e'/f"), (Words{"a", "b c", "/d e/f"}));
  EXPECT_EQ(folders(R"(-I "a's b" -I 'c'"'"'s' -I 'd'\''s')"), (Words{"a's b", "c's", "d's"}));
  EXPECT_EQ(parseOptions("-DA='b c' -DB='x' -DC=(x==' ')")->language.defines,
            (Words{"A=b c", "B='x'", "C=(x==' ')"}));
  EXPECT_FALSE(reflect({}));
  EXPECT_FALSE(compileWith("", {{"k.bc", "BC\xc0\xde and no more"}}).succeeded);
}

/// With a second thread, the library has to start its worker from its own file.
TEST(CppApi, AStackOverflowSparesAHostWithThreads) {
  CompileResult result;
  std::thread([&] {
    result = compileWith("", {{"k.cl", "constant int x = " + std::string(2'000'000, '!') + "1;"}});
  }).join();
  EXPECT_NE(formatDiagnostics(result.diagnostics).find("nests too deeply"), std::string::npos);
}

} // namespace
} // namespace clast::test
