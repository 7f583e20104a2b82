#include "support/driver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

namespace clast::test {
namespace {

Handle<cl_event> userEvent() { return create(clReleaseEvent, clCreateUserEvent, context()); }

Handle<cl_command_queue> newQueue(cl_queue_properties flags = 0) {
  const std::vector<cl_queue_properties> properties{CL_QUEUE_PROPERTIES, flags, 0};
  return create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context(), device(),
                properties.data());
}

Handle<cl_event> fill(cl_command_queue target, cl_mem buffer, int value, cl_event after = nullptr) {
  cl_event event = nullptr;
  check(clEnqueueFillBuffer(target, buffer, &value, sizeof value, 0, sizeof value, after ? 1 : 0,
                            after ? &after : nullptr, &event));
  return {event, clReleaseEvent};
}

cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
cl_int waitFor(cl_event event) { return clWaitForEvents(1, &event); }

TEST(Events, AUserEventHoldsBackItsQueueAndThoseThatDependOnIt) {
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  Handle<cl_event> gate = userEvent();
  Handle<cl_command_queue> first = newQueue();
  fill(first, buffer, 1, gate);
  Handle<cl_event> behind = fill(first, buffer, 2);
  Handle<cl_event> elsewhere = fill(newQueue(), buffer, 3, behind);
  EXPECT_EQ(readBuffer<int>(buffer)[0], 0);
  EXPECT_EQ(statusOf(behind), CL_QUEUED);

  std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  EXPECT_EQ(waitFor(elsewhere), CL_SUCCESS);
  EXPECT_EQ(readBuffer<int>(buffer)[0], 3);
}

TEST(Events, AnOutOfOrderQueuePassesABlockedCommandButNotABarrier) {
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  Handle<cl_event> gate = userEvent();
  Handle<cl_command_queue> unordered = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  fill(unordered, buffer, 1, gate);
  EXPECT_EQ(waitFor(fill(unordered, buffer, 2)), CL_SUCCESS);
  check(clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr));
  EXPECT_EQ(statusOf(fill(unordered, buffer, 3)), CL_QUEUED);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(unordered));
  EXPECT_EQ(readBuffer<int>(buffer)[0], 3);
}

TEST(Events, AFailedUserEventCancelsWhatWaitsForIt) {
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  Handle<cl_event> gate = userEvent();
  Handle<cl_event> cancelled = fill(queue(), buffer, 1, gate);
  check(clSetUserEventStatus(gate, -99));
  EXPECT_EQ(waitFor(cancelled), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(readBuffer<int>(buffer)[0], 0);
}

TEST(Events, CallbacksRunWithoutAWaitAndMayCallTheDriver) {
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  Handle<cl_event> gate = userEvent();
  Handle<cl_event> first = fill(queue(), buffer, 1);
  Handle<cl_event> second = fill(queue(), buffer, 2, gate);
  static std::promise<cl_int> reported;
  check(clSetEventCallback(
      second, CL_COMPLETE, [](cl_event, cl_int status, void *) { reported.set_value(status); },
      nullptr));
  auto open = [](cl_event, cl_int, void *event) {
    clSetUserEventStatus(static_cast<cl_event>(event), CL_COMPLETE);
  };
  check(clSetEventCallback(first, CL_COMPLETE, open, gate));
  EXPECT_EQ(reported.get_future().get(), CL_COMPLETE);
  EXPECT_EQ(readBuffer<int>(buffer)[0], 2);
}

TEST(Events, CallbacksMayNeedALockThatIsHeldAroundCalls) {
  static std::mutex mutex;
  static std::promise<std::thread::id> called;
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  {
    std::lock_guard lock(mutex);
    Handle<cl_event> done = fill(queue(), buffer, 1);
    check(clFinish(queue()));
    auto callback = [](cl_event, cl_int, void *) {
      std::lock_guard inner(mutex);
      called.set_value(std::this_thread::get_id());
    };
    check(clSetEventCallback(done, CL_COMPLETE, callback, nullptr));
    EXPECT_EQ(readBuffer<int>(buffer)[0], 1);
  }
  EXPECT_NE(called.get_future().get(), std::this_thread::get_id());
}

TEST(Events, ProfilingTimesAreInOrder) {
  Program program("kernel void k(global int *v) { v[get_global_id(0)] += 1; }");
  Kernel kernel(program, "k");
  kernel.bind(makeBuffer(std::vector<int>(4096)));
  std::vector<cl_event> events(3);
  cl_ulong before = 0;
  check(clGetHostTimer(device(), &before));
  for (cl_event &event : events)
    check(kernel.enqueue({{4096}}, &event));
  check(clFinish(queue()));
  cl_ulong lastEnd = before;
  for (cl_event event : events) {
    std::vector<cl_ulong> times{before};
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END;
         ++name)
      times.push_back(info<cl_ulong>(clGetEventProfilingInfo, event, name));
    EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
    EXPECT_LE(std::exchange(lastEnd, times[4]), times[3]);
    clReleaseEvent(event);
  }
}

TEST(Events, ThreadsShareTheDevice) {
  Program program("kernel void k(global int *v, int n) { *v += n; }");
  std::vector<std::future<int>> totals;
  for (int step = 1; step <= 4; ++step)
    totals.push_back(std::async(std::launch::async, [&program, step] {
      Handle<cl_mem> total = makeBuffer(std::vector{0});
      Kernel kernel(program, "k");
      kernel.bind(total, step);
      for (int round = 0; round < 300; ++round)
        check(round % 100 == 99 ? clFinish(queue()) : kernel.enqueue({{1}}));
      return readBuffer<int>(total)[0];
    }));
  for (int step = 1; step <= 4; ++step)
    EXPECT_EQ(totals[step - 1].get(), 297 * step);
}

TEST(Events, AMemoryObjectOutlivesItsCommands) {
  static std::promise<void> destroyed;
  std::future<void> notice = destroyed.get_future();
  Handle<cl_event> gate = userEvent();
  {
    Handle<cl_mem> buffer = makeBuffer(std::vector{0});
    check(clSetMemObjectDestructorCallback(
        buffer, [](cl_mem, void *) { destroyed.set_value(); }, nullptr));
    fill(queue(), buffer, 1, gate);
  }
  EXPECT_EQ(notice.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  notice.get();
}

[[noreturn]] void exitWhileBusy() {
  Program program(
      "kernel void k(global uint *v) { for (int i = 0; i < 9999; ++i) *v = *v * *v + 1; }");
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
  check(Kernel(program, "k").bind(buffer).enqueue({{256}}));
  check(clFlush(queue()));
  fill(queue(), buffer, 1, userEvent());
  std::exit(7);
}

TEST(ProcessDeathTest, ExitsWithWorkInFlight) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exitWhileBusy(), testing::ExitedWithCode(7), "");
}

} // namespace
} // namespace clast::test
