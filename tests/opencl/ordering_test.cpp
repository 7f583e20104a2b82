// Markers and barriers, in a queue that otherwise keeps no order.

#include "support/driver.h"

#include <gtest/gtest.h>

namespace clast::test {
namespace {

class Ordering : public testing::Test {
protected:
  /// Writes `value` once `awaited`, if any, is complete.
  Handle<cl_event> fill(int value, cl_event awaited = nullptr) {
    cl_event event = nullptr;
    check(clEnqueueFillBuffer(unordered, buffer, &value, sizeof value, 0, sizeof value,
                              awaited ? 1 : 0, awaited ? &awaited : nullptr, &event));
    return {event, clReleaseEvent};
  }

  void expectHeldUntilTheGateOpens(cl_event event, int finalValue) {
    check(clFlush(unordered));
    EXPECT_EQ(info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_QUEUED);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(1, &event));
    EXPECT_EQ(readBuffer<int>(buffer)[0], finalValue);
  }

  Handle<cl_command_queue> unordered =
      create(clReleaseCommandQueue, clCreateCommandQueue, context(), device(),
             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, context());
  Handle<cl_mem> buffer = makeBuffer(std::vector{0});
};

TEST_F(Ordering, ABarrierHoldsLaterCommandsForEarlierOnes) {
  fill(1, gate);
  check(clEnqueueBarrier(unordered));
  expectHeldUntilTheGateOpens(fill(2), 2);
}

TEST_F(Ordering, AWaitHoldsLaterCommandsForItsEvents) {
  cl_event awaited = gate;
  EXPECT_EQ(clEnqueueWaitForEvents(unordered, 0, nullptr), CL_INVALID_VALUE);
  check(clEnqueueWaitForEvents(unordered, 1, &awaited));
  expectHeldUntilTheGateOpens(fill(2), 2);
}

TEST_F(Ordering, AMarkerFollowsEarlierCommandsAndHoldsNone) {
  fill(1, gate);
  cl_event marker = nullptr;
  check(clEnqueueMarker(unordered, &marker));
  const Handle<cl_event> later = fill(2);
  cl_event awaited = later;
  check(clWaitForEvents(1, &awaited));
  expectHeldUntilTheGateOpens(Handle(marker, clReleaseEvent), 1);
}

TEST_F(Ordering, AMarkerWithAListFollowsOnlyThat) {
  const Handle<cl_event> held = fill(1, gate);
  const Handle<cl_event> free = fill(2);
  auto markerAfter = [&](cl_event awaited) {
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(unordered, 1, &awaited, &marker));
    return Handle(marker, clReleaseEvent);
  };
  const Handle<cl_event> early = markerAfter(free);
  cl_event awaited = early;
  check(clWaitForEvents(1, &awaited));
  EXPECT_EQ(readBuffer<int>(buffer)[0], 2);
  expectHeldUntilTheGateOpens(markerAfter(held), 1);
}

TEST_F(Ordering, AMigrationWaitsAndKeepsTheContents) {
  const Handle<cl_event> held = fill(1, gate);
  cl_event awaited = held;
  cl_mem moved = buffer;
  cl_event migration = nullptr;
  EXPECT_EQ(clEnqueueMigrateMemObjects(unordered, 1, &moved, 1 << 9, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  check(clEnqueueMigrateMemObjects(unordered, 1, &moved, CL_MIGRATE_MEM_OBJECT_HOST, 1, &awaited,
                                   &migration));
  expectHeldUntilTheGateOpens(Handle(migration, clReleaseEvent), 1);
}

} // namespace
} // namespace clast::test
