// The life of each kind of object, and what it says of itself.

#include "support/driver.h"

#include <CL/cl_ext.h>
#include <gtest/gtest.h>

#include <array>

namespace clast::test {
namespace {

constexpr const char *storesSeven = "kernel void k(global int *v) { *v = 7; }";

template <class T, class Query>
void expectCounted(T object, cl_int (*retain)(T), cl_int (*release)(T), Query query, cl_uint name) {
  EXPECT_EQ(info<cl_uint>(query, object, name), 1U);
  check(retain(object));
  EXPECT_EQ(info<cl_uint>(query, object, name), 2U);
  check(release(object));
  EXPECT_EQ(info<cl_uint>(query, object, name), 1U);
}

Handle<cl_context> newContext() {
  return create(clReleaseContext, clCreateContextFromType, nullptr, CL_DEVICE_TYPE_ALL, nullptr,
                nullptr);
}

TEST(Objects, CountTheirReferences) {
  expectCounted<cl_context>(newContext(), clRetainContext, clReleaseContext, clGetContextInfo,
                            CL_CONTEXT_REFERENCE_COUNT);
  expectCounted<cl_command_queue>(
      create(clReleaseCommandQueue, clCreateCommandQueue, context(), device(), 0),
      clRetainCommandQueue, clReleaseCommandQueue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
  expectCounted<cl_mem>(makeBuffer(std::vector{0}), clRetainMemObject, clReleaseMemObject,
                        clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
  expectCounted<cl_sampler>(
      create(clReleaseSampler, clCreateSamplerWithProperties, context(), nullptr), clRetainSampler,
      clReleaseSampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT);
  expectCounted<cl_event>(create(clReleaseEvent, clCreateUserEvent, context()), clRetainEvent,
                          clReleaseEvent, clGetEventInfo, CL_EVENT_REFERENCE_COUNT);
  const Program program(storesSeven);
  expectCounted<cl_program>(program, clRetainProgram, clReleaseProgram, clGetProgramInfo,
                            CL_PROGRAM_REFERENCE_COUNT);
  expectCounted<cl_kernel>(Kernel(program, "k"), clRetainKernel, clReleaseKernel, clGetKernelInfo,
                           CL_KERNEL_REFERENCE_COUNT);
}

TEST(Objects, ADeviceAndItsCompilerOutliveAnyRelease) {
  check(clRetainDevice(device()));
  EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_REFERENCE_COUNT), 1U);
  check(clReleaseDevice(device()));
  check(clReleaseDevice(device()));
  check(clUnloadPlatformCompiler(
      info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM)));
  check(clUnloadCompiler());
  std::vector<int> value(1);
  Program(storesSeven).run("k", {{1}}, value);
  EXPECT_EQ(value[0], 7);
}

TEST(Objects, TheDeviceAndTheHostShareAClock) {
  cl_ulong before = 0;
  cl_ulong onDevice = 0;
  cl_ulong onHost = 0;
  check(clGetHostTimer(device(), &before));
  cl_event marker = nullptr;
  check(clEnqueueMarker(queue(), &marker));
  const Handle<cl_event> owned(marker, clReleaseEvent);
  check(clFinish(queue()));
  check(clGetDeviceAndHostTimer(device(), &onDevice, &onHost));
  const auto queued = info<cl_ulong>(clGetEventProfilingInfo, marker, CL_PROFILING_COMMAND_QUEUED);
  EXPECT_LE(before, queued);
  EXPECT_LE(queued, onDevice);
  EXPECT_EQ(onDevice, onHost);
  EXPECT_EQ(clGetDeviceAndHostTimer(device(), nullptr, &onHost), CL_INVALID_VALUE);
}

TEST(Objects, AContextComesFromATypeOfDevice) {
  using Properties = std::array<cl_context_properties, 3>;
  auto *platform = info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM);
  const Properties given{CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  const auto type = info<cl_device_type>(clGetDeviceInfo, device(), CL_DEVICE_TYPE);
  Handle<cl_context> made =
      create(clReleaseContext, clCreateContextFromType, given.data(), type, nullptr, nullptr);
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, made, CL_CONTEXT_NUM_DEVICES), 1U);
  EXPECT_EQ(info<cl_device_id>(clGetContextInfo, made, CL_CONTEXT_DEVICES), device());
  EXPECT_EQ(info<Properties>(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), given);
  cl_int code = CL_SUCCESS;
  clCreateContextFromType(given.data(), CL_DEVICE_TYPE_ACCELERATOR, nullptr, nullptr, &code);
  EXPECT_EQ(code, CL_DEVICE_NOT_FOUND);
}

TEST(Objects, AContextEndsAfterItsLastObjectAndCallsBackLastFirst) {
  std::string calls;
  cl_mem buffer = nullptr;
  {
    Handle<cl_context> own = newContext();
    check(clSetContextDestructorCallback(
        own, [](cl_context, void *text) { *static_cast<std::string *>(text) += 'a'; }, &calls));
    check(clSetContextDestructorCallback(
        own, [](cl_context, void *text) { *static_cast<std::string *>(text) += 'b'; }, &calls));
    buffer = clCreateBuffer(own, 0, 4, nullptr, nullptr);
  }
  EXPECT_EQ(calls, "");
  check(clReleaseMemObject(buffer));
  EXPECT_EQ(calls, "ba");
}

TEST(Objects, AQueueKeepsItsProperties) {
  constexpr cl_command_queue_properties flags = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  Handle<cl_command_queue> made =
      create(clReleaseCommandQueue, clCreateCommandQueue, context(), device(), flags);
  EXPECT_EQ(info<cl_context>(clGetCommandQueueInfo, made, CL_QUEUE_CONTEXT), context());
  EXPECT_EQ(info<cl_device_id>(clGetCommandQueueInfo, made, CL_QUEUE_DEVICE), device());
  EXPECT_EQ(info<cl_command_queue_properties>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES),
            flags);
  cl_int code = CL_SUCCESS;
  clCreateCommandQueue(context(), device(), 1 << 20, &code);
  EXPECT_EQ(code, CL_INVALID_VALUE);
}

TEST(Objects, EveryKernelOfAProgramIsMadeAtOnce) {
  const Program program(R"(kernel void first(global int *v) { *v = 1; }
      kernel __attribute__((reqd_work_group_size(1, 1, 1))) void second(global int *v, int n) {})");
  std::array<cl_kernel, 2> kernels{};
  cl_uint count = 0;
  EXPECT_EQ(clCreateKernelsInProgram(program, 1, kernels.data(), nullptr), CL_INVALID_VALUE);
  check(clCreateKernelsInProgram(program, 2, kernels.data(), &count));
  ASSERT_EQ(count, 2U);
  std::string described;
  for (cl_kernel kernel : kernels) {
    described += infoText(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) +
                 std::to_string(info<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)) +
                 infoText(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES) + ' ';
    EXPECT_EQ(info<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), cl_program(program));
    EXPECT_EQ(info<cl_context>(clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), context());
    check(clReleaseKernel(kernel));
  }
  EXPECT_EQ(described, "first1 second2reqd_work_group_size(1,1,1) ");
}

TEST(Objects, ACloneOfAKernelHasArgumentsOfItsOwn) {
  Handle<cl_mem> sum = makeBuffer(std::vector{0});
  Kernel original(Program("kernel void k(global int *v, int n) { *v += n * get_global_size(0); }"),
                  "k");
  original.bind(sum, 1);
  Handle<cl_kernel> clone = create(clReleaseKernel, clCloneKernel, cl_kernel(original));
  original.bind(sum, 10);
  check(clEnqueueTask(queue(), clone, 0, nullptr, nullptr));
  check(clEnqueueTask(queue(), original, 0, nullptr, nullptr));
  EXPECT_EQ(readBuffer<int>(sum)[0], 11);
}

// suggest-small-groups
TEST(Objects, AKernelRunsWithItsLargestGroupAndWithTheDevices) {
  const Program program(R"(kernel void k(global int *sum, local int *parts) {
      parts[get_local_id(0)] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_add(sum, parts[get_local_size(0) - 1 - get_local_id(0)]);
    })");
  const auto own = info<size_t>(clGetKernelWorkGroupInfo, Kernel(program, "k"), nullptr,
                                CL_KERNEL_WORK_GROUP_SIZE);
  const auto largest =
      info<std::array<size_t, 3>>(clGetDeviceInfo, device(), CL_DEVICE_MAX_WORK_ITEM_SIZES)[0];
  EXPECT_EQ(own, infoText(clGetDeviceInfo, device(), CL_DEVICE_NAME).starts_with("NVIDIA")
                     ? 256
                     : info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_MAX_WORK_GROUP_SIZE));
  for (const size_t size : {std::min(own, largest), largest}) {
    std::vector<int> sum{0};
    program.run("k", {{size}, {size}}, sum, Local{4 * size});
    EXPECT_EQ(sum[0], int(size));
  }
}

TEST(Objects, AKernelKnowsItsWorkGroups) {
  const Program program(R"(kernel __attribute__((reqd_work_group_size(4, 2, 1)))
    void k(global int *v, local int *given) {
      local int own[25];
      own[*v] = given[v[1]];
      barrier(CLK_LOCAL_MEM_FENCE);
      *v = own[v[2]];
    })");
  Kernel kernel(program, "k");
  kernel.bind(nullptr, Local{400});
  using Sizes = std::array<size_t, 3>;
  EXPECT_EQ(
      info<Sizes>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
      (Sizes{4, 2, 1}));
  EXPECT_EQ(info<size_t>(clGetKernelWorkGroupInfo, kernel, nullptr, CL_KERNEL_WORK_GROUP_SIZE), 8U);
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_LOCAL_MEM_SIZE),
            500U);
}

TEST(Objects, AKernelsSubgroupsAreThoseThatItRunsIn) {
  if (!deviceHas("__opencl_c_subgroups"))
    GTEST_SKIP() << "the device has no subgroups";
  const Program program(R"(kernel void k(global uint *v) {
    v[0] = get_max_sub_group_size();
    v[1] = get_num_sub_groups();
  })",
                        "-cl-std=CL3.0");
  const size_t items = 100;
  std::vector<unsigned> seen(2);
  Kernel kernel(program, "k");
  kernel.bind(seen).run({{items}, {items}});
  auto *platform = info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM);
  auto *extension = reinterpret_cast<decltype(&clGetKernelSubGroupInfo)>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
  ASSERT_NE(extension, nullptr);
  for (auto *query : {&clGetKernelSubGroupInfo, extension}) {
    auto ask = [&](cl_kernel_sub_group_info name, size_t input) {
      return info<size_t>(query, kernel, device(), name, sizeof input, &input);
    };
    EXPECT_EQ(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, items), seen[0]);
    EXPECT_EQ(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, items), seen[1]);
    EXPECT_EQ(ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2), 2 * seen[0]);
  }
}

TEST(Objects, AProgramOfSpirvTakesSpecializationConstants) {
  // kernel void k(global uint *v) { *v = the constant with SpecId 5, which is 1 by default; }
  const std::vector<uint32_t> module = {
      0x07230203, 0x10000, 0,       9,   0, // The header
      0x20011,    4,       0x20011, 6,      // OpCapability Addresses, Kernel
      0x3000E,    2,       2,               // OpMemoryModel Physical64 OpenCL
      0x4000F,    6,       1,       'k',    // OpEntryPoint Kernel %1 "k"
      0x40047,    2,       1,       5,      // OpDecorate %2 SpecId 5
      0x20013,    3,                        // %3 = OpTypeVoid
      0x40015,    4,       32,      0,      // %4 = OpTypeInt 32 0
      0x40020,    5,       5,       4,      // %5 = OpTypePointer CrossWorkgroup %4
      0x40021,    6,       3,       5,      // %6 = OpTypeFunction %3 %5
      0x40032,    4,       2,       1,      // %2 = OpSpecConstant %4 1
      0x50036,    3,       1,       0,   6, // %1 = OpFunction %3 None %6
      0x30037,    5,       7,               // %7 = OpFunctionParameter %5
      0x200F8,    8,                        // %8 = OpLabel
      0x3003E,    7,       2,               // OpStore %7 %2
      0x100FD,    0x10038};                 // OpReturn, OpFunctionEnd
  for (const unsigned chosen : {42, 43}) {
    Handle<cl_program> program = create(clReleaseProgram, clCreateProgramWithIL, context(),
                                        module.data(), module.size() * sizeof(uint32_t));
    EXPECT_EQ(clSetProgramSpecializationConstant(program, 6, 4, &chosen), CL_INVALID_SPEC_ID);
    EXPECT_EQ(clSetProgramSpecializationConstant(program, 5, 2, &chosen), CL_INVALID_VALUE);
    check(clSetProgramSpecializationConstant(program, 5, 4, &chosen));
    std::vector<unsigned> value(1);
    Program(program).run("k", {{1}}, value);
    EXPECT_EQ(value[0], chosen);
  }
}

} // namespace
} // namespace clast::test
