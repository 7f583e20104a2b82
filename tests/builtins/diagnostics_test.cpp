#include "clast/compiler.h"

#include <gtest/gtest.h>

namespace clast {
namespace {

void expectMessage(const std::string &source, const std::string &message,
                   std::string_view flags = "-cl-std=CL2.0") {
  Options options = *parseOptions(flags);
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

TEST(BuiltinDiagnostics, AMissingFeatureIsNamed) {
  const std::string kernel = "kernel void k(global float16 *o) {\n";
  expectMessage(kernel + "double16 x = 1; }", "'double16' is not available: it needs cl_khr_fp64",
                "-fp64=0");
  expectMessage(kernel + "*o = sub_group_reduce_add(1); }", "it needs subgroups",
                "--features=-subgroup-basic");
  expectMessage(kernel + "*o = ctz(4); }", "it needs -cl-std=CL2.0", "-cl-std=CL1.2");
  expectMessage(kernel + "create_user_event(); }", "device-side enqueue", "-cl-std=CL3.0");
}

TEST(BuiltinDiagnostics, AWideAtomicIsNeverNarrowed) {
  const std::string kernel = "kernel void k(global long *o) {\n";
  expectMessage(kernel + "atom_add(o, 1); }", "error: 'atom_add' on 64 bits needs cl_khr_int64",
                "-w --features=-int64-atomics");
  expectMessage(kernel + "atomic_add(o, 1); }", "error: 'atomic_add' works on 32 bits", "-w");
}

TEST(BuiltinDiagnostics, AConstructorMustRunAtCompileTime) {
  expectMessage("struct A { int n;\n A() : n(get_global_id(0)) {} }; A a;",
                "cannot run at compile time: this needs a device", "-cl-std=CLC++");
}

TEST(BuiltinDiagnostics, AConstructorIsNoKernel) {
  const char *source =
      "struct A { int n; A() : n(1) {} } a; kernel void k(global A *o) { *o = a; }";
  EXPECT_EQ(compile({{{"k.clcpp", source}}, {}, {}}).reflection.kernels.size(), 1U);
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
