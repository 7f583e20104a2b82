#include "support/extensions.h"

#include <gtest/gtest.h>

#include <numeric>

namespace clast::test {
namespace {

using Ints = std::vector<int>;

class CommandBuffers : public testing::Test {
protected:
  cl_mutable_command_khr launch(cl_kernel kernel, size_t size) const {
    cl_mutable_command_khr handle = nullptr;
    check(KHR(clCommandNDRangeKernel)(commands, nullptr, nullptr, kernel, 1, nullptr, &size,
                                      nullptr, 0, nullptr, nullptr, &handle));
    return handle;
  }
  void finalize() const { check(KHR(clFinalizeCommandBuffer)(commands)); }
  cl_int enqueue(cl_event after = nullptr) const {
    return KHR(clEnqueueCommandBuffer)(0, nullptr, commands, after ? 1 : 0,
                                       after ? &after : nullptr, nullptr);
  }
  cl_int update(const std::vector<opencl::DispatchUpdate> &updates) const {
    std::vector<cl_uint> types(updates.size(), opencl::DispatchUpdate::type);
    std::vector<const void *> pointers;
    pointers.reserve(updates.size());
    for (const opencl::DispatchUpdate &one : updates)
      pointers.push_back(&one);
    return KHR(clUpdateMutableCommands)(commands, types.size(), types.data(), pointers.data());
  }
  cl_uint state() const {
    return info<cl_uint>(KHR(clGetCommandBufferInfo), commands, CL_COMMAND_BUFFER_STATE_KHR);
  }

  static constexpr cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR,
                                                 CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
  cl_command_queue target = queue();
  Handle<cl_command_buffer_khr> commands =
      create(KHR(clReleaseCommandBuffer), KHR(clCreateCommandBuffer), 1, &target, properties);
  Program program{R"(
    kernel void step(global int *v, int n) { size_t i = get_global_id(0); v[i] = v[i] * 2 + n; }
    kernel void say(global int *v) { printf("%d ", v[0]); }
    kernel void guard(global int *v) { if (v[0] == 1) __builtin_trap(); }
    kernel void brighten(read_only image2d_t in, write_only image2d_t out) {
      write_imagei(out, (int2)(0), read_imagei(in, (int2)(0)) + 1);
    })"};
  Handle<cl_mem> values = makeBuffer(Ints(4, 0));
};

TEST_F(CommandBuffers, ReplayInOrderWithTheArgumentsOfTheRecording) {
  Handle<cl_mem> copy = makeBuffer(Ints(4, 0));
  const int seven = 7;
  Kernel step(program, "step");
  launch(step.bind(values, 1), 4);
  launch(step.bind(values, 3), 2);
  check(KHR(clCommandCopyBuffer)(commands, nullptr, nullptr, values, copy, 0, 0, 16, 0, nullptr,
                                 nullptr, nullptr));
  check(KHR(clCommandFillBuffer)(commands, nullptr, nullptr, values, &seven, 4, 12, 4, 0, nullptr,
                                 nullptr, nullptr));
  step.bind(copy, 100);
  finalize();
  check(enqueue());
  check(enqueue());
  EXPECT_EQ(readBuffer<int>(copy), (Ints{25, 25, 3, 15}));
  EXPECT_EQ(readBuffer<int>(values), (Ints{25, 25, 3, 7}));
}

TEST_F(CommandBuffers, HoldMoreCommandsThanABatchAndKeepOrderWithTheQueue) {
  Program count("kernel void k(global int *v) { v[get_global_id(0)] += 1; }");
  Kernel add(count, "k");
  add.bind(values);
  for (int index = 0; index < 1000; ++index)
    launch(add, 4);
  finalize();
  check(enqueue());
  check(Kernel(program, "step").bind(values, 5).enqueue({{1}}));
  check(enqueue());
  EXPECT_EQ(readBuffer<int>(values), (Ints{3005, 2000, 2000, 2000}));
}

TEST_F(CommandBuffers, KeepTheTexelsOfAnImageThatTheyUseFirst) {
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  auto makeImage = [&] {
    return create(clReleaseMemObject, clCreateImage2D, context(), CL_MEM_READ_WRITE, &format, 1, 1,
                  0, nullptr);
  };
  Handle<cl_mem> first = makeImage();
  Handle<cl_mem> second = makeImage();
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {1, 1, 1};
  launch(Kernel(program, "brighten").bind(first, second), 1);
  launch(Kernel(program, "brighten").bind(second, first), 1);
  check(KHR(clCommandCopyImageToBuffer)(commands, nullptr, nullptr, first, values, origin, region,
                                        0, 0, nullptr, nullptr, nullptr));
  finalize();
  const Ints colour{10, 20, 30, 40};
  check(clEnqueueFillImage(queue(), first, colour.data(), origin, region, 0, nullptr, nullptr));
  check(enqueue());
  check(enqueue());
  EXPECT_EQ(readBuffer<int>(values), (Ints{14, 24, 34, 44}));
}

TEST_F(CommandBuffers, PrintAtEachReplay) {
  launch(Kernel(program, "step").bind(values, 1), 1);
  launch(Kernel(program, "say").bind(values), 1);
  launch(Kernel(program, "step").bind(values, 0), 1);
  finalize();
  testing::internal::CaptureStdout();
  check(enqueue());
  check(enqueue());
  check(clFinish(queue()));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1 5 ");
}

TEST_F(CommandBuffers, FailOnlyTheReplayWhoseKernelFails) {
  launch(Kernel(program, "step").bind(values, 1), 1);
  launch(Kernel(program, "guard").bind(values), 1);
  finalize();
  check(enqueue());
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  check(enqueue());
  EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
  EXPECT_EQ(readBuffer<int>(values)[0], 3);
}

TEST_F(CommandBuffers, AnUpdateLeavesAPendingReplayAlone) {
  cl_mutable_command_khr command = launch(Kernel(program, "step").bind(values, 1), 4);
  finalize();
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, context());
  check(enqueue(gate));
  const int ten = 10;
  const cl_mutable_dispatch_arg_khr argument{1, sizeof ten, &ten};
  const size_t offset = 1;
  const size_t size = 2;
  check(update({{.command = command,
                 .argumentCount = 1,
                 .arguments = &argument,
                 .globalOffset = &offset,
                 .globalSize = &size}}));
  check(enqueue());
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(readBuffer<int>(values), (Ints{1, 12, 12, 1}));
  EXPECT_EQ(
      info<size_t>(KHR(clGetMutableCommandInfo), command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR),
      size);
}

TEST_F(CommandBuffers, AFailedUpdateChangesNothing) {
  cl_mutable_command_khr command = launch(Kernel(program, "step").bind(values, 1), 4);
  finalize();
  const size_t size = 2;
  const cl_mutable_dispatch_arg_khr absent{2, sizeof size, &size};
  EXPECT_EQ(update({{.command = command, .globalSize = &size},
                    {.command = command, .argumentCount = 1, .arguments = &absent}}),
            CL_INVALID_ARG_INDEX);
  check(enqueue());
  EXPECT_EQ(readBuffer<int>(values), Ints(4, 1));
}

TEST_F(CommandBuffers, ArgumentsMayComeAfterTheRecording) {
  cl_mutable_command_khr command = launch(Kernel(program, "step").bind(values), 4);
  EXPECT_EQ(enqueue(), CL_INVALID_OPERATION);
  finalize();
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
  EXPECT_EQ(enqueue(), CL_INVALID_OPERATION);
  const int nine = 9;
  const cl_mutable_dispatch_arg_khr argument{1, sizeof nine, &nine};
  check(update({{.command = command, .argumentCount = 1, .arguments = &argument}}));
  EXPECT_EQ(state(), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
  check(enqueue());
  EXPECT_EQ(readBuffer<int>(values), Ints(4, 9));
}

TEST_F(CommandBuffers, RefuseUnknownSyncPointsAndLateCommands) {
  auto barrier = [&](const cl_sync_point_khr *after, cl_sync_point_khr *result) {
    return KHR(clCommandBarrierWithWaitList)(commands, nullptr, nullptr, after ? 1 : 0, after,
                                             result, nullptr);
  };
  cl_sync_point_khr point = 5;
  EXPECT_EQ(barrier(&point, nullptr), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EXPECT_EQ(barrier(nullptr, &point), CL_SUCCESS);
  EXPECT_EQ(barrier(&point, nullptr), CL_SUCCESS);
  finalize();
  EXPECT_EQ(barrier(nullptr, nullptr), CL_INVALID_OPERATION);
}

} // namespace
} // namespace clast::test
