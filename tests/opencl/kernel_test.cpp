#include "support/driver.h"

#include <CL/cl_ext.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace clast::test {
namespace {

TEST(Kernels, TheLastWorkGroupsMayBeSmaller) {
  std::vector<int> values(5 * 3);
  Program(R"(kernel void k(global int *v) {
    v[get_global_linear_id()] = get_group_id(0) * 1000 + get_local_size(0) * 100 +
                                get_local_size(1) * 10 + get_global_id(1) - get_global_offset(1);
  })",
          "-cl-std=CL3.0")
      .run("k", {{5, 3}, {3, 2}, {7, 9}}, values);
  EXPECT_EQ(values, (std::vector{320, 320, 320, 1220, 1220, 321, 321, 321, 1221, 1221, 312, 312,
                                 312, 1212, 1212}));
}

TEST(Kernels, ARangeMayHaveMoreGroupsThanOneDispatch) {
  std::vector<unsigned> values(70'000);
  Program(R"(kernel void k(global uint *v) {
    v[get_global_id(1)] = get_group_id(1) + get_num_groups(1);
  })")
      .run("k", {{1, values.size()}, {1, 1}}, values);
  for (size_t index = 0; index < values.size(); ++index)
    ASSERT_EQ(values[index], index + values.size());
}

TEST(Kernels, TheDefaultWorkGroupCoversAnyRange) {
  const char *source = "kernel void k(global int *v) { ++v[get_global_id(0)]; }";
  for (const char *standard : {"-cl-std=CL1.2", "-cl-std=CL3.0"}) {
    std::vector<int> values(1009);
    Program(source, standard).run("k", {{values.size()}}, values);
    EXPECT_EQ(std::ranges::count(values, 1), 1009);
  }
}

TEST(Kernels, BuffersMayBeNullOrTheSame) {
  Program program(R"(kernel void k(global int *v, global int *a, global int *b) {
    *v = (a ? 1 : 0) + (b ? 2 : 0) + (a == b ? 4 : 0);
  })");
  Handle<cl_mem> one = makeBuffer(std::vector{0});
  auto run = [&](cl_mem a, cl_mem b) {
    std::vector<int> value(1);
    program.run("k", {{1}}, value, a, b);
    return value[0];
  };
  EXPECT_EQ(run(one, makeBuffer(std::vector{0})), 3);
  EXPECT_EQ(run(one, one), 7);
  EXPECT_EQ(run(nullptr, one), 2);
  EXPECT_EQ(run(nullptr, nullptr), 4);
}

TEST(Arguments, MayBeMoreBuffersThanTheDeviceHasDescriptors) {
  if (info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MAX_CONSTANT_ARGS) < 64)
    GTEST_SKIP() << "the device has few descriptors, and no addresses";
  constexpr int count = 100;
  std::string parameters;
  std::string sum;
  for (int index = 1; index <= count; ++index) {
    parameters += ", global int *p" + std::to_string(index);
    sum += " + *p" + std::to_string(index);
  }
  Program program("kernel void k(global int *v" + parameters + ") { *v = " + sum + "; }");
  std::vector<int> total(1);
  Handle<cl_mem> three = makeBuffer(std::vector{3});
  Kernel kernel(program, "k");
  kernel.bind(total);
  cl_mem handle = three;
  for (int index = 1; index <= count; ++index)
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void *>(&handle)));
  kernel.run({{1}});
  EXPECT_EQ(total[0], 3 * count);
}

TEST(Kernels, WritesToAReadOnlyBufferAreStillInOrder) {
  Program program("kernel void k(global int *v) { *v = *v * 2 + 1; }");
  int start = 1;
  Handle<cl_mem> buffer = create(clReleaseMemObject, clCreateBuffer, context(),
                                 CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof start, &start);
  for (int round = 0; round < 3; ++round)
    check(Kernel(program, "k").bind(buffer).enqueue({{1}}));
  EXPECT_EQ(readBuffer<int>(buffer)[0], 15);
}

TEST(Kernels, ProgramScopeVariablesLastBetweenLaunches) {
  Program program("global int total = 5; kernel void k(global int *v) { *v = total += *v; }",
                  "-cl-std=CL3.0");
  std::vector<int> value{2};
  program.run("k", {{1}}, value);
  program.run("k", {{1}}, value);
  EXPECT_EQ(value[0], 14);
}

TEST(Kernels, PrintfReachesStandardOutput) {
  Program program(
      R"(kernel void k(int n) { printf("%s %03d %.1v2hlf\n", "n is", n, (float2)(1, 2)); })");
  testing::internal::CaptureStdout();
  program.run("k", {{1}}, 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "n is 007 1.0,2.0\n");
}

TEST(Kernels, BadLaunchesGetTheirErrorCodes) {
  Program program("kernel void k(global int *v, local int *t) { *t = 1; *v = *t; }");
  Kernel kernel(program, "k");
  EXPECT_EQ(kernel.enqueue({{4}}), CL_INVALID_KERNEL_ARGS);
  int notAHandle[2] = {1, 2};
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof notAHandle, notAHandle), CL_INVALID_MEM_OBJECT);

  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  auto localSize = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE);
  EXPECT_EQ(kernel.bind(buffer, Local{localSize + 1}).enqueue({{1}}), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(kernel.bind(buffer, Local{localSize}).enqueue({{1}}), CL_SUCCESS);
  EXPECT_EQ(kernel.enqueue({{5}, {2}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(kernel.enqueue({{0}}), CL_SUCCESS);
  EXPECT_EQ(readBuffer<int>(buffer)[0], 1);
}

TEST(Kernels, ArgumentsDescribeThemselves) {
  Program program("kernel void k(global const float4 *restrict in) {}", "-cl-kernel-arg-info");
  Kernel kernel(program, "k");
  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "in");
  EXPECT_EQ(infoText(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            cl_bitfield{CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT});
}

TEST(Kernels, ArgumentsAreDescribedOnlyOnRequest) {
  size_t size = 0;
  EXPECT_EQ(clGetKernelArgInfo(
                Kernel(Program("kernel void k(int n) {}", "-DTEXT=-cl-kernel-arg-info"), "k"), 0,
                CL_KERNEL_ARG_NAME, 0, nullptr, &size),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

TEST(Kernels, ANullSamplerIsInvalid) {
  EXPECT_EQ(clSetKernelArg(Kernel(Program("kernel void k(sampler_t s) {}"), "k"), 0,
                           sizeof(cl_sampler), nullptr),
            CL_INVALID_SAMPLER);
}

TEST(Kernels, EachOfAProgramMayUseMostOfTheLocalMemory) {
  const cl_ulong count = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE) / 6;
  Program program(R"(
    #define KERNEL(name, n) kernel void name(global int *v) { \
      local int t[COUNT]; t[*v] = n; barrier(CLK_LOCAL_MEM_FENCE); *v = t[v[1]]; }
    KERNEL(first, 1) KERNEL(second, 2))",
                  "-DCOUNT=" + std::to_string(count));
  std::vector<int> values{7, 7};
  program.run("second", {{1}}, values);
  EXPECT_EQ(values[0], 2);
}

TEST(Kernels, ALocalArgumentMayBeEmptyFromOpenCl31On) {
  const bool isNew = info<cl_version>(clGetDeviceInfo, device(), CL_DEVICE_NUMERIC_VERSION) >=
                     CL_MAKE_VERSION(3, 1, 0);
  EXPECT_EQ(isNew, deviceHas("cl_khr_subgroup_shuffle_relative"));
  Kernel kernel(Program("kernel void k(global int *v, local int *t) { *v = *v ? *t : 5; }"), "k");
  ASSERT_EQ(clSetKernelArg(kernel, 1, 0, nullptr), isNew ? CL_SUCCESS : CL_INVALID_ARG_SIZE);
  std::vector<int> value{0};
  kernel.bind(value, Local{isNew ? 0U : 4U}).run({{1}});
  EXPECT_EQ(value[0], 5);
}

TEST(Kernels, TheSuggestedWorkGroupIsTheDefault) {
  auto suggest = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(
          info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM),
          "clGetKernelSuggestedLocalWorkSizeKHR"));
  Kernel kernel(Program("kernel void k(global int *v) { *v = get_local_size(0); }"), "k");
  std::vector<int> used(1);
  size_t global = 600;
  size_t suggested = 0;
  kernel.bind(used).run({{global}});
  check(suggest(queue(), kernel, 1, nullptr, &global, &suggested));
  EXPECT_EQ(suggested, size_t(used[0]));
}

} // namespace
} // namespace clast::test
