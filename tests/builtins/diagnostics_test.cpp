#include "clast/compiler.h"

#include <gtest/gtest.h>

namespace clast {
namespace {

void expectMessage(const std::string &source, const std::string &message) {
  Options options;
  options.language.standard = Standard::CL2_0;
  options.remarks = true;
  const std::string found =
      formatDiagnostics(compile({{{"k.cl", source}}, {}, options}).diagnostics);
  EXPECT_NE(found.find("k.cl:2:"), std::string::npos) << found;
  EXPECT_NE(found.find(message), std::string::npos) << found;
}

TEST(BuiltinDiagnostics, PipesAreRefused) {
  expectMessage("kernel void\n k(global int *o, read_only pipe int p) { read_pipe(p, o); }",
                "pipe");
}

TEST(BuiltinDiagnostics, DeviceSideEnqueueIsRefused) {
  expectMessage("kernel void k(global int *o) {\n"
                "enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *o = 1; }); }",
                "device-side enqueue");
}

TEST(BuiltinDiagnostics, PrintfNeedsAConstantFormat) {
  expectMessage("kernel void k(constant char *text) {\n printf(text, 1); }",
                "error: printf's format must be a string constant");
}

TEST(BuiltinDiagnostics, AnEmulatedFmaIsRemarkedOn) {
  expectMessage("kernel void k(global float *x) {\n *x = fma(x[0], x[1], x[2]); }",
                "remark: fma is emulated");
}

TEST(BuiltinDiagnostics, AnOverloadThatOpenCLLacksIsUndefined) {
  expectMessage("__attribute__((overloadable)) int sin(global int *);"
                "kernel void k(global int *o) {\n *o = sin(o); }",
                "error: undefined function 'sin");
}

} // namespace
} // namespace clast
