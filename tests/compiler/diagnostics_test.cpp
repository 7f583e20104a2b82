#include "clast/options.h"
#include "compile_helpers.h"

#include <algorithm>

namespace clast::test {
namespace {

TEST(Diagnostics, RecursionNamesTheCall) {
  EXPECT_TRUE(refused(compileSource("int g(int);\nint f(int x) { return x ? g(x - 1) : 0; }\n"
                                    "int g(int x) { return f(x); }\n" +
                                    kernelWith("*o = f(o[1]);")),
                      "k.cl:3:23: error: recursion"));
}

TEST(Diagnostics, UndefinedFunctionAndVariable) {
  EXPECT_TRUE(refused(compileSource("int f(int);\n" + kernelWith("*o = f(1);")),
                      "k.cl:3:6: error: undefined function 'f'"));
  EXPECT_TRUE(refused(compileSource("extern constant int v;\n" + kernelWith("*o = v;")),
                      "k.cl:3:6: error: undefined variable 'v'"));
}

TEST(Diagnostics, ErrorInAFunctionThatNoKernelCalls) {
  EXPECT_TRUE(
      refused(compileSource("int f(void) { return x; }\n" + kernelWith("")), "k.cl:1:22: error"));
}

TEST(Diagnostics, OldHabitsAreWarnings) {
  std::string source = kernelWith("global float *f = o; int a = o; *f = 0 < a < 2;");
  CompileResult result = compileSource(source);
  EXPECT_TRUE(accepted(result));
  EXPECT_GE(std::ranges::count(result.diagnostics, Severity::Warning, &Diagnostic::severity), 3);
  EXPECT_TRUE(compileSource(source, "-w").diagnostics.empty());
  EXPECT_TRUE(refused(compileSource(source, "-Werror"), "incompatible pointer types"));
}

TEST(Diagnostics, VariablesInInnerScopesAreStillChecked) {
  for (const auto &[declaration, message] : {std::pair{"global int t;", "address space"},
                                             {"local int t = 1;", "initializer"},
                                             {"constant int t;", "must be initialized"},
                                             {"local struct S t;", "incomplete type"},
                                             {"local int t[];", "explicit size"},
                                             {"local void t;", "incomplete type"},
                                             {"constant int t = *o;", "compile-time constant"}})
    EXPECT_TRUE(refused(compileSource(kernelWith(std::string("{") + declaration + "}")), message));
}

TEST(Diagnostics, AssemblyWithInstructions) {
  EXPECT_TRUE(refused(compileSource(kernelWith(R"(asm volatile("exit;");)")),
                      "k.cl:2:1: error: inline assembly is not supported"));
}

TEST(Diagnostics, PhysicalAddressesNeedWidePointers) {
  CompileRequest request;
  request.sources = {{"k.cl", kernelWith("*o = 1;")}};
  request.options.arch = Arch::Spir;
  request.options.interface.physicalStorageBuffers = true;
  EXPECT_TRUE(refused(compile(request), "spir64"));
}

TEST(Diagnostics, AProgramMayHaveNoKernel) {
  CompileResult result = compileSource("int f(void) { return 1; }");
  EXPECT_TRUE(accepted(result));
  EXPECT_TRUE(result.reflection.kernels.empty());
}

TEST(Remarks, NameTheLinesOfSlowLowerings) {
  CompileResult result = compileSource("kernel void k(global int *a, global int *b) {\n"
                                       "  int t[4] = {a[0], a[1], a[2], a[3]};\n"
                                       "  int x = t[b[0]];\n"
                                       "  *(x ? a : b) = 1;\n}",
                                       "--remarks");
  std::string remarks = formatDiagnostics(result.diagnostics);
  EXPECT_NE(remarks.find("k.cl:3:11: remark: this private array stays"), std::string::npos)
      << remarks;
  EXPECT_NE(remarks.find("k.cl:4:16: remark: this pointer may refer to 2"), std::string::npos)
      << remarks;
}

TEST(Linking, InlineFunctionsMayStandInEverySource) {
  CompileRequest request;
  request.headers = {{"lib/twice.h", "inline int twice(int x) { return 2 * x; }\nint other(int);"}};
  request.sources = {{"a.cl", "#include \"lib/twice.h\"\n" + kernelWith("*o = twice(other(*o));")},
                     {"b.cl", "#include <lib/twice.h>\nint other(int x) { return twice(x); }"}};
  request.options.spirv.validate = true;
  EXPECT_TRUE(accepted(compile(request)));
  request.sources[1].contents += kernelWith("");
  EXPECT_TRUE(refused(compile(request), "multiply defined"));
}

} // namespace
} // namespace clast::test
