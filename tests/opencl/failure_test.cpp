#include "support/driver.h"

#include <gtest/gtest.h>

namespace clast::test {
namespace {

constexpr const char *trapping = R"(
__attribute__((noinline)) int checked(int x) { if (x == 3) __builtin_trap(); return x; }
__attribute__((noinline)) int twice(int x) { return 2 * checked(x); }
kernel void k(global int *v) { v[get_global_id(0)] = twice(v[get_global_id(0)]); })";

cl_int blockingRead(cl_mem buffer) {
  int value = 0;
  return clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                             nullptr);
}

TEST(Failures, ATrapEndsItsWorkItemAndFailsTheCommand) {
  for (const char *options : {"", "-O0"}) {
    Program program(trapping, options);
    Handle<cl_mem> values = makeBuffer(std::vector{1, 3, 5});
    cl_event event = nullptr;
    check(Kernel(program, "k").bind(values).enqueue({{3}}, &event));
    Handle<cl_event> owned(event, clReleaseEvent);
    EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_OUT_OF_RESOURCES);
    EXPECT_EQ(readBuffer<int>(values), (std::vector{2, 3, 10}));
    std::vector harmless{4};
    program.run("k", {{1}}, harmless);
    EXPECT_EQ(harmless[0], 8);
  }
}

TEST(Failures, TheNextWaitTellsOfThemOnce) {
  Handle<cl_mem> values = makeBuffer(std::vector{3});
  Kernel kernel(Program(trapping), "k");
  kernel.bind(values);
  check(kernel.enqueue({{1}}));
  EXPECT_EQ(blockingRead(values), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(blockingRead(values), CL_SUCCESS);
  check(kernel.enqueue({{1}}));
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
}

TEST(Failures, AnOldOneDoesNotTellOfANewOne) {
  Handle<cl_mem> values = makeBuffer(std::vector{3});
  Kernel kernel(Program(trapping), "k");
  cl_event old = nullptr;
  check(kernel.bind(values).enqueue({{1}}, &old));
  Handle<cl_event> owned(old, clReleaseEvent);
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  check(kernel.enqueue({{1}}));
  // Waiting on another queue completes the kernel without telling of it.
  auto other = create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context(),
                      device(), nullptr);
  check(clEnqueueMarkerWithWaitList(other, 0, nullptr, nullptr));
  check(clFinish(other));
  EXPECT_LT(info<cl_int>(clGetEventInfo, old, CL_EVENT_COMMAND_EXECUTION_STATUS), 0);
  EXPECT_NE(blockingRead(values), CL_SUCCESS);
}

TEST(Failures, PassABarrierOfAnOutOfOrderQueue) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  auto unordered = create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context(),
                          device(), &properties[0]);
  Handle<cl_mem> values = makeBuffer(std::vector{3});
  Kernel kernel(Program(trapping), "k");
  size_t one = 1;
  check(clEnqueueNDRangeKernel(unordered, kernel.bind(values), 1, nullptr, &one, nullptr, 0,
                               nullptr, nullptr));
  check(clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr));
  int value = 0;
  EXPECT_NE(
      clEnqueueReadBuffer(unordered, values, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
      CL_SUCCESS);
}

TEST(Failures, LongLoopsGiveTheRightValueOrFail) {
  Program program(R"(kernel void k(global uint *v, uint outer, uint inner) {
    uint x = 0;
    for (uint i = 0; i < outer; i++)
      for (uint j = 0; j < inner; j++) {
        x = x * 3 + (j & 1) + (x >> 7);
        if (x == v[1]) return;
      }
    v[0] = x;
  })");
  for (auto [outer, inner] : {std::pair(1U, 60'000U), {1U, 200'000U}, {400U, 400U}}) {
    unsigned expected = 0;
    for (unsigned trip = 0; trip < outer * inner; ++trip)
      expected = expected * 3 + (trip % inner & 1) + (expected >> 7);
    Handle<cl_mem> values = makeBuffer(std::vector{0U, 0xFFFF'FFF0U});
    check(Kernel(program, "k").bind(values, outer, inner).enqueue({{1}}));
    cl_int status = clFinish(queue());
    if (status == CL_OUT_OF_RESOURCES && outer * inner > 65'535)
      continue;
    EXPECT_EQ(status, CL_SUCCESS);
    EXPECT_EQ(readBuffer<unsigned>(values)[0], expected);
  }
}

} // namespace
} // namespace clast::test
