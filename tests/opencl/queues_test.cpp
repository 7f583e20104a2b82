// Several command queues, which each have a queue of the runtime in the tests "opencl/staged" and
// "opencl/radeon-integrated".

#include "support/driver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <span>

namespace clast::test {
namespace {

Handle<cl_command_queue> newQueue(cl_command_queue_properties flags = 0) {
  return create(clReleaseCommandQueue, clCreateCommandQueue, context(), device(), flags);
}

Handle<cl_event> userEvent() { return create(clReleaseEvent, clCreateUserEvent, context()); }

cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Calls a clEnqueue* function, adding its last three parameters.
template <class Enqueue, class... Arguments>
Handle<cl_event> after(const std::vector<cl_event> &awaited, Enqueue function,
                       const Arguments &...arguments) {
  cl_event event = nullptr;
  check(function(arguments..., awaited.size(), awaited.empty() ? nullptr : awaited.data(), &event));
  return {event, clReleaseEvent};
}

void waitFor(cl_event event) { check(clWaitForEvents(1, &event)); }

class Queues : public testing::Test {
protected:
  /// The order of these matters to the result.
  static cl_uint mixed(cl_uint to, cl_uint from) { return to * 31 + from + 1; }
  Handle<cl_event> mix(cl_command_queue on, cl_mem to, cl_mem from,
                       const std::vector<cl_event> &awaited = {}) {
    return after(awaited, clEnqueueTask, on, kernel.bind(to, from));
  }
  static Handle<cl_mem> word(cl_uint value) { return makeBuffer(std::vector{value}); }
  static cl_uint valueOf(cl_mem buffer) { return readBuffer<cl_uint>(buffer)[0]; }

  Program program{"kernel void mix(global uint *to, constant uint *from) {\n"
                  "  *to = *to * 31 + *from + 1;\n"
                  "}\n"
                  "kernel void trap(global uint *v) { if (*v) __builtin_trap(); }"};
  Kernel kernel{program, "mix"};
  Handle<cl_command_queue> first = newQueue();
  Handle<cl_command_queue> second = newQueue();
};

TEST_F(Queues, CommandsThatShareMemoryKeepTheirOrderWithoutEvents) {
  constexpr size_t buffers = 4, steps = 600;
  const std::vector queues{first, second, newQueue(), newQueue(), newQueue()};
  std::vector<cl_uint> expected(buffers), read(steps), expectedReads(steps);
  std::vector<Handle<cl_mem>> words;
  words.reserve(expected.size());
  for (cl_uint value : expected)
    words.push_back(word(value));
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (cl_uint step = 0; step < steps; ++step) {
    cl_command_queue on = queues[random() % queues.size()];
    const size_t to = random() % buffers, from = (to + 1 + random() % (buffers - 1)) % buffers;
    switch (random() % 8) {
    case 0:
      after({}, clEnqueueWriteBuffer, on, words[to], CL_TRUE, 0, sizeof step, &step);
      expected[to] = step;
      break;
    case 1:
      after({}, clEnqueueReadBuffer, on, words[from], CL_FALSE, 0, sizeof step, &read[step]);
      expectedReads[step] = expected[from];
      break;
    case 2:
      after({}, clEnqueueCopyBuffer, on, words[from], words[to], 0, 0, sizeof step);
      expected[to] = expected[from];
      break;
    case 3: check(step % 4 ? clFlush(on) : clFinish(on)); break;
    default: mix(on, words[to], words[from]); expected[to] = mixed(expected[to], expected[from]);
    }
  }
  for (size_t index = 0; index < buffers; ++index)
    EXPECT_EQ(valueOf(words[index]), expected[index]);
  for (cl_command_queue each : queues)
    check(clFinish(each));
  EXPECT_EQ(read, expectedReads);
}

TEST_F(Queues, AnEventIsCompleteOnlyAfterThoseThatItWaitedFor) {
  const Handle<cl_mem> value = word(1), one = word(1);
  cl_uint onHost = 0;
  mix(first, value, one);
  const Handle<cl_event> read =
      after({}, clEnqueueReadBuffer, first, value, CL_FALSE, 0, sizeof onHost, &onHost);
  const Handle<cl_event> between = after({read}, clEnqueueMarkerWithWaitList, newQueue());
  waitFor(after({between}, clEnqueueMarkerWithWaitList, second));
  EXPECT_EQ(onHost, mixed(1, 1));
  EXPECT_EQ(statusOf(read), CL_COMPLETE);
}

TEST_F(Queues, AWriteTakesWhatAnotherQueueReadToTheHost) {
  const Handle<cl_mem> value = word(2), one = word(1), copy = word(0);
  cl_uint onHost = 0;
  mix(first, value, one);
  const Handle<cl_event> read =
      after({}, clEnqueueReadBuffer, first, value, CL_FALSE, 0, sizeof onHost, &onHost);
  after({read}, clEnqueueWriteBuffer, second, copy, CL_TRUE, 0, sizeof onHost, &onHost);
  EXPECT_EQ(valueOf(copy), mixed(2, 1));
}

TEST_F(Queues, ABlockingWriteCompletesEarlierCommandsAndReachesEveryQueue) {
  for (size_t size : {1, 4, 6, 4096, 4100, 65536, 65540}) {
    const Handle<cl_mem> value = word(3), one = word(1);
    const Handle<cl_mem> bytes = makeBuffer(std::vector<uint8_t>(size));
    std::vector<uint8_t> written(size), read(size);
    std::iota(written.begin(), written.end(), 1);
    const std::vector<uint8_t> expected = written;
    cl_uint onHost = 0;
    mix(first, value, one);
    after({}, clEnqueueReadBuffer, first, value, CL_FALSE, 0, sizeof onHost, &onHost);
    const Handle<cl_event> write =
        after({}, clEnqueueWriteBuffer, first, bytes, CL_TRUE, 0, size, written.data());
    EXPECT_EQ(onHost, mixed(3, 1));
    EXPECT_EQ(statusOf(write), CL_COMPLETE);
    written.assign(size, 0);
    after({}, clEnqueueReadBuffer, second, bytes, CL_TRUE, 0, size, read.data());
    EXPECT_EQ(read, expected) << size;
  }
}

TEST_F(Queues, AMappingComesAfterWhatAnyQueueDidToItsMemory) {
  alignas(64) cl_uint host[2] = {};
  const Handle<cl_mem> one = word(1);
  for (cl_map_flags flags : {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}) {
    for (cl_mem_flags kind : {CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
                              CL_MEM_USE_HOST_PTR}) {
      for (int use = 0; use < 3; ++use) {
        const Handle<cl_mem> other = word(0);
        mix(second, word(0), one);
        host[1] = 5;
        const Handle<cl_mem> value =
            create(clReleaseMemObject, clCreateBuffer, context(), kind, sizeof(cl_uint), &host[1]);
        if (use != 0)
          mix(first, use == 1 ? value : other, use == 1 ? one : value);
        cl_uint expected = use == 1 ? mixed(5, 1) : 5;
        auto *mapped = static_cast<cl_uint *>(clEnqueueMapBuffer(
            second, value, CL_TRUE, flags, 0, sizeof(cl_uint), 0, nullptr, nullptr, nullptr));
        if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
          EXPECT_EQ(*mapped, expected);
        if (flags != CL_MAP_READ)
          *mapped = expected = 9;
        waitFor(after({}, clEnqueueUnmapMemObject, second, value, mapped));
        EXPECT_EQ(valueOf(value), expected) << flags << ' ' << kind << ' ' << use;
        EXPECT_EQ(valueOf(other), use == 2 ? mixed(0, 5) : 0);
        check(clFinish(first));
      }
    }
  }
}

TEST_F(Queues, TheLaterOfTwoReadsHasTheLastWord) {
  const Handle<cl_mem> value = word(1), one = word(1), two = word(2);
  cl_uint onHost = 0;
  mix(first, value, one);
  after({}, clEnqueueReadBuffer, first, value, CL_FALSE, 0, sizeof onHost, &onHost);
  after({}, clEnqueueReadBuffer, second, two, CL_TRUE, 0, sizeof onHost, &onHost);
  check(clFinish(first));
  EXPECT_EQ(onHost, 2U);
}

TEST_F(Queues, AFailedKernelFailsWhatWaitsForItElsewhere) {
  const Handle<cl_mem> one = word(1);
  Kernel trap(program, "trap");
  const Handle<cl_event> failed = after({}, clEnqueueTask, second, trap.bind(one));
  const Handle<cl_event> marker = after({failed}, clEnqueueMarkerWithWaitList, first);
  EXPECT_EQ(clFinish(first), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(statusOf(marker), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(statusOf(failed), CL_OUT_OF_RESOURCES);
}

TEST_F(Queues, ProfilingTimesFollowTheEventsBetweenQueues) {
  const Handle<cl_mem> one = word(1);
  const Handle<cl_event> earlier = mix(newQueue(CL_QUEUE_PROFILING_ENABLE), word(0), one);
  const Handle<cl_event> later = mix(newQueue(CL_QUEUE_PROFILING_ENABLE), word(0), one, {earlier});
  waitFor(later);
  EXPECT_LE(info<cl_ulong>(clGetEventProfilingInfo, earlier, CL_PROFILING_COMMAND_END),
            info<cl_ulong>(clGetEventProfilingInfo, later, CL_PROFILING_COMMAND_START));
}

// Commands wait for random user events and for each other, in queues of both kinds.
TEST_F(Queues, ACommandGoesAsSoonAsNothingHoldsIt) {
  struct Node {
    Handle<cl_event> event;
    std::vector<size_t> awaited;
    bool isDone = false;
  };
  constexpr size_t gates = 12, commands = 60;
  const std::vector queues{first, newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                           newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20; ++round) {
    std::vector<Node> nodes;
    while (nodes.size() < gates)
      nodes.push_back({userEvent()});
    std::vector<std::vector<size_t>> earlier(queues.size()), holding(queues.size());
    while (nodes.size() < gates + commands) {
      const size_t on = random() % queues.size();
      const bool isBarrier = random() % 8 == 0;
      std::vector<size_t> awaited(random() % 3);
      std::vector<cl_event> list;
      list.reserve(awaited.size());
      for (size_t &index : awaited)
        list.push_back(nodes[index = random() % nodes.size()].event);
      const std::vector<size_t> &inQueue = list.empty() ? earlier[on] : holding[on];
      awaited.insert(awaited.end(), inQueue.begin(), inQueue.end());
      earlier[on].push_back(nodes.size());
      if (on == 0 || isBarrier)
        holding[on].push_back(nodes.size());
      auto *enqueue = isBarrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList;
      nodes.push_back({after(list, enqueue, queues[on]), awaited});
    }
    std::vector<size_t> order(gates);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    for (size_t gate : order) {
      check(clSetUserEventStatus(nodes[gate].event, CL_COMPLETE));
      nodes[gate].isDone = true;
      for (Node &node : std::span(nodes).subspan(gates)) {
        node.isDone = std::ranges::all_of(node.awaited, [&](size_t i) { return nodes[i].isDone; });
        ASSERT_EQ(statusOf(node.event) != CL_QUEUED, node.isDone);
      }
    }
  }
}

} // namespace
} // namespace clast::test
