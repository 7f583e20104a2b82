#include "support/driver.h"

#include <gtest/gtest.h>

#include <thread>

namespace clast::test {
namespace {

using Bytes = std::vector<unsigned char>;

int resultOf(cl_program program) {
  std::vector<int> value(1);
  Kernel(program, "k").bind(value).run({{1}});
  return value[0];
}

Bytes binaryOf(cl_program program) {
  Bytes bytes(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
  unsigned char *destination = bytes.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr));
  return bytes;
}

cl_program load(const Bytes &bytes, cl_int *code) {
  cl_device_id only = device();
  size_t size = bytes.size();
  const unsigned char *data = bytes.data();
  return clCreateProgramWithBinary(context(), 1, &only, &size, &data, nullptr, code);
}

Handle<cl_program> reload(cl_program program) {
  return create(clReleaseProgram, load, binaryOf(program));
}

Handle<cl_program> compile(const std::string &source, const std::string &header = "") {
  Handle<cl_program> program = programFromSource(source);
  Handle<cl_program> included = programFromSource(header);
  cl_program headerHandle = included;
  const char *name = "sub/header.h";
  check(clCompileProgram(program, 0, nullptr, "", 1, &headerHandle, &name, nullptr, nullptr));
  return program;
}

cl_program link(const std::vector<cl_program> &inputs, const char *options, cl_int *code) {
  return clLinkProgram(context(), 0, nullptr, options, inputs.size(), inputs.data(), nullptr,
                       nullptr, code);
}

TEST(Programs, BinariesRunAgain) {
  Program original("kernel void k(global int *v) { *v = N; }", "-DN=42");
  EXPECT_EQ(resultOf(Program(reload(original))), 42);
  EXPECT_EQ(resultOf(reload(original)), 42);
}

TEST(Programs, DamagedBinariesAreRefused) {
  const Bytes good = binaryOf(Program("kernel void k(global int *v) { *v = 1; }"));
  for (size_t position = 1; position < good.size(); position += 37) {
    Bytes flipped = good;
    flipped[position] ^= 1;
    for (const Bytes &bad : {flipped, Bytes(good.data(), good.data() + position)}) {
      cl_int code = CL_SUCCESS;
      ASSERT_EQ(load(bad, &code), nullptr);
      ASSERT_EQ(code, CL_INVALID_BINARY);
    }
  }
}

TEST(Programs, ForeignBinariesAreRefused) {
  for (const Bytes &foreign : {Bytes{0x7F, 'E', 'L', 'F'}, Bytes{3, 2, 0x23, 7, 0, 0, 1, 0}}) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(load(foreign, &code), nullptr);
    EXPECT_EQ(code, CL_INVALID_BINARY);
  }
}

TEST(Programs, ObjectsAndLibrariesLink) {
  Handle<cl_program> helper = compile("int seven(void) { return 7; }");
  Handle<cl_program> main =
      compile("#include \"sub/header.h\"\nkernel void k(global int *v) { *v = seven(); }",
              "int seven(void);");
  Handle<cl_program> library =
      reload(create(clReleaseProgram, link, std::vector<cl_program>{helper}, "-create-library"));
  EXPECT_EQ(resultOf(create(clReleaseProgram, link, std::vector<cl_program>{main, library}, "")),
            7);

  cl_int code = CL_SUCCESS;
  Handle<cl_program> broken(link({main}, "", &code), clReleaseProgram);
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(buildLog(broken).find("seven"), std::string::npos);
}

TEST(Programs, InlineFunctionsLinkAcrossObjects) {
  auto linked = [](const std::string &first, const std::string &second) {
    Handle<cl_program> caller = compile(first + " kernel void k(global int *v) { *v = RESULT; }");
    Handle<cl_program> callee = compile(second);
    const int result =
        resultOf(create(clReleaseProgram, link, std::vector<cl_program>{caller, callee}, ""));
    EXPECT_EQ(resultOf(create(clReleaseProgram, link, std::vector<cl_program>{callee, caller}, "")),
              result);
    return result;
  };
  for (const std::string form : {"inline", "extern inline", "inline __attribute__((always_inline))",
                                 "extern inline __attribute__((noinline))"}) {
    SCOPED_TRACE(form);
    const std::string one = form + " int f(void) { return 1; }\n";
    const std::string two = form + " int f(void) { return 2; }\n";
    const std::string caller = "int g(void);\n#define RESULT 10 * f() + g()\n";
    const std::string g = "int g(void) { return f(); }";
    EXPECT_EQ(linked("int f(void);\n#define RESULT f()\n", two), 2);
    EXPECT_EQ(linked(one + caller, one + g), 11);
    EXPECT_EQ(linked(one + caller, two + g), 12);
    EXPECT_EQ(linked(one + caller, "int f(void) { return 3; }" + g), 13);
  }
}

TEST(Programs, OptionsOfOtherDriversAreIgnored) {
  const std::string source = "kernel void k(global int *v) { *v = N; }";
  for (const std::string options :
       {"-cl-nv-verbose", "-cl-nv-maxrregcount=32", "-cl-nv-maxrregcount 32 -cl-nv-opt-level 1",
        "-fno-bin-source -fbin-exe -O5 -save-temps", "-mllvm -amdgpu-early-inline-all",
        "-cl-intel-greater-than-4GB-buffer-required -g -s k.cl", "-fkernel-vectorizer=x4",
        "-qcom-accelerate-16-bit=true", "-fno-strict-aliasing", "-DN=1 -U N"})
    EXPECT_EQ(resultOf(Program(source, options + " -DN=4 -Werror")), 4) << options;
  for (const char *options : {"-cl-mad-enabel", "-cl-nvverbose", "-cl-fast-relaxed", "-cl-std=CL9",
                              "-cl-arm-non-uniform", "-invalid- --link-- options"})
    EXPECT_EQ(clBuildProgram(programFromSource(source), 0, nullptr, options, nullptr, nullptr),
              CL_INVALID_BUILD_OPTIONS)
        << options;
}

TEST(Programs, NamesThatOpenCLLeavesFreeAreFree) {
  const std::string kernel = "kernel void k(global int *v) { *v = VULKAN + MAX_WORK_DIM; }";
  EXPECT_EQ(resultOf(Program("enum { VULKAN = 1, MAX_WORK_DIM };" + kernel, "-cl-std=CL3.0")), 3);
  EXPECT_EQ(resultOf(Program(kernel, "-cl-std=CL3.0 -DVULKAN=100 -DMAX_WORK_DIM=5")), 105);
}

TEST(Programs, FailuresAreInTheLog) {
  Handle<cl_program> program = programFromSource("kernel void k() {\n  oops;\n}");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-no-such-option", nullptr, nullptr),
            CL_INVALID_BUILD_OPTIONS);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(buildLog(program).find(":2:3: error:"), std::string::npos) << buildLog(program);
}

TEST(Programs, ACrashOfTheCompilerSparesAnApplicationWithThreads) {
  std::thread([] {}).join();
  std::string source =
      "kernel void k(global int *v) { *v = " + std::string(4'000'000, '~') + "1; }";
  Handle<cl_program> program = programFromSource(source);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(buildLog(program).find("nests too deeply"), std::string::npos);
}

TEST(Programs, SourcesMayBeAsEditorsSaveThem) {
  EXPECT_EQ(
      resultOf(Program(
          "\xef\xbb\xbf#define N \\\r\n 5 // caf\xe9\r\nkernel void k(global int *v) { *v = N; }")),
      5);
}

} // namespace
} // namespace clast::test
