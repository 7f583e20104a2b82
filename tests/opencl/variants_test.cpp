// What the driver makes of a launch's facts must not show in its values.

#include "support/driver.h"

#include <gtest/gtest.h>

#include <numeric>

namespace clast::test {
namespace {

std::vector<int> counting(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

/// Runs each test with buffers behind descriptors, and by address if the device has that.
class Variants : public testing::TestWithParam<bool> {
protected:
  void SetUp() override {
    if (GetParam() && !deviceHasAddresses())
      GTEST_SKIP() << "the device has no buffer addresses";
  }
  static Program build(const std::string &source) {
    return Program(source,
                   GetParam() ? "-physical-storage-buffers" : "-physical-storage-buffers=false");
  }
};
INSTANTIATE_TEST_SUITE_P(ByAddress, Variants, testing::Bool());

constexpr const char *runningSum = R"(
  kernel void k(global int *sum, global const int *terms, int count) {
    for (int i = 0; i < count; i++)
      sum[3] += terms[i];
  })";

TEST_P(Variants, ASumInABufferIsSeenThroughAnotherArgument) {
  const Program program = build(runningSum);
  for (const int count : {0, 1, 4, 16, 39}) {
    std::vector<int> apart = counting(40);
    program.run("k", {{1}}, apart, std::as_const(apart), count);
    EXPECT_EQ(apart[3], 4 + count * (count + 1) / 2);

    std::vector<int> expected = counting(40);
    const Handle<cl_mem> shared = makeBuffer(expected);
    program.run("k", {{1}}, shared, shared, count);
    for (int i = 0; i < count; ++i)
      expected[3] += expected[i];
    EXPECT_EQ(readBuffer<int>(shared), expected);
  }
}

TEST_P(Variants, ASubBufferOverlapsItsParent) {
  const size_t skipped =
      info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 32;
  std::vector<int> expected = counting(skipped + 8);
  const Handle<cl_mem> parent = makeBuffer(expected);
  const cl_buffer_region region{4 * skipped, 32};
  const auto part = create(clReleaseMemObject, clCreateSubBuffer, cl_mem(parent), 0,
                           CL_BUFFER_CREATE_TYPE_REGION, &region);
  build(runningSum).run("k", {{1}}, part, parent, int(expected.size()));
  for (const int &term : expected)
    expected[skipped + 3] += term;
  EXPECT_EQ(readBuffer<int>(parent), expected);
}

TEST_P(Variants, ALoopThatIsNotEnteredStoresNothing) {
  // Only the first work-item may touch the sum, which the others would reset.
  std::vector<int> sum{0};
  build(R"(kernel void k(global int *sum, global const int *counts) {
    for (int i = 0; i < counts[get_global_id(0)]; i++)
      *sum += i;
  })")
      .run("k", {{8}}, sum, std::vector{100, 0, 0, 0, 0, 0, 0, 0});
  EXPECT_EQ(sum[0], 4950);
}

TEST_P(Variants, AStrideMayBeZeroOrNegative) {
  const Program program = build(R"(
    kernel void k(global int *a, global const int *b, int start, int stride, int count) {
      for (int i = 0; i < count; i++)
        a[start + i * stride] = 3 * a[start + i * stride] % 1000 + b[i];
    })");
  const std::vector<int> b = counting(37);
  for (const int stride : {0, 1, -1, 2}) {
    std::vector<int> a = counting(128);
    std::vector<int> expected = a;
    program.run("k", {{1}}, a, b, 40, stride, 37);
    for (int i = 0; i < 37; ++i)
      expected[40 + i * stride] = 3 * expected[40 + i * stride] % 1000 + b[i];
    EXPECT_EQ(a, expected) << stride;
  }
}

TEST_P(Variants, EachRoundSeesWhatEarlierOnesStored) {
  const Program program = build(R"(
    kernel void k(global uint *a, global const uint *b, int back, int count) {
      for (int i = 3; i < count; i++)
        a[i] = a[i - 1] + a[i - back] + b[i];
    })");
  const std::vector<int> b = counting(70);
  for (const int back : {0, 1, 3}) {
    std::vector<uint32_t> a(70, 1);
    std::vector<uint32_t> expected = a;
    program.run("k", {{1}}, a, b, back, 70);
    for (int i = 3; i < 70; ++i)
      expected[i] = expected[i - 1] + expected[i - back] + b[i];
    EXPECT_EQ(a, expected) << back;
  }
}

TEST_P(Variants, ASearchStopsAtItsKeyOrAtTheEnd) {
  std::vector<int> found(13);
  build(R"(kernel void k(global int *found, global const int *list, global const int *keys, int n) {
    int index = 0;
    while (index < n && list[index] < keys[get_global_id(0)])
      index++;
    found[get_global_id(0)] = index;
  })")
      .run("k", {{13}}, found, counting(16), counting(13), 10);
  EXPECT_EQ(found, (std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10}));
}

TEST_P(Variants, WorkItemsShareARestrictBufferAcrossBarriers) {
  for (const std::string qualifier : {"", "restrict"}) {
    std::vector<int> cells(16);
    std::vector<int> seen(16);
    build("#define Q " + qualifier + R"(
      int exchange(local int *Q t, int i) {
        t[i] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        t[i ^ 9] += i;
        barrier(CLK_LOCAL_MEM_FENCE);
        return t[i];
      }
      kernel void k(global int *Q cells, global int *Q seen, local int *Q t) {
        int i = get_local_id(0);
        cells[i] = 100;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (i == 5)
          for (int other = 0; other < get_local_size(0); other++)
            cells[other] += 100;
        barrier(CLK_GLOBAL_MEM_FENCE);
        seen[i] = cells[i] + exchange(t, i);
      })")
        .run("k", {{16}, {16}}, cells, seen, Local{64});
    for (int i = 0; i < 16; ++i)
      EXPECT_EQ(seen[i], 201 + (i ^ 9)) << qualifier;
  }
}

TEST_P(Variants, AnElementMayBeReadByTwoNames) {
  std::vector<int> a{1};
  build(R"(kernel void k(global int *a, global int *b, int stride, int count) {
    global int *p = a;
    for (int i = 0; i < count; i++, p += stride)
      a[i * stride] += (*p >> 3) + b[i];
  })")
      .run("k", {{1}}, a, counting(20), 0, 20);
  int expected = 1;
  for (const int term : counting(20))
    expected += (expected >> 3) + term;
  EXPECT_EQ(a[0], expected);
}

TEST_P(Variants, NothingLeavesALockThatHasNoFence) {
  const Program program = build(R"(
    #define ADD(lock, n) for (bool done = false; !done;) \
      if (atomic_cmpxchg(lock, 0, 1) == 0) { *sum += n; atomic_xchg(lock, 0); done = true; }
    kernel void in_buffer(global int *lock, global int *sum) { ADD(lock, 1) ADD(lock, 2) }
    kernel void restricted(global int *restrict lock, global int *restrict sum) {
      ADD(lock, 1) ADD(lock, 2)
    }
    kernel void in_group(global int *start, global int *sum) {
      local int lock;
      lock = *start;
      barrier(CLK_LOCAL_MEM_FENCE);
      ADD(&lock, 1) ADD(&lock, 2)
    })");
  for (const char *kernel : {"in_buffer", "restricted", "in_group"}) {
    std::vector<int> sum{0};
    program.run(kernel, {{8}, {8}}, std::vector{0}, sum);
    EXPECT_EQ(sum[0], 24) << kernel;
  }
}

TEST_P(Variants, AreNotListedAsKernels) {
  const Program program = build(runningSum);
  EXPECT_EQ(infoText(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
  EXPECT_THROW(Kernel(program, "k.distinct"), std::exception);
}

TEST(FreeGroups, EachWorkItemOfTheRangeRunsOnceAndNoOther) {
  const Program program(R"(kernel void k(global int *visits) {
    visits[(get_global_id(2) * 16 + get_global_id(1)) * 320 + get_global_id(0)] +=
        get_global_size(0) + 1000 * get_global_size(1);
  })",
                        "-cl-std=CL3.0");
  for (const Range &range :
       {Range{{1, 1, 1}, {}, {0, 0, 0}}, Range{{301, 1, 1}, {7, 1, 1}, {2, 0, 0}},
        Range{{33, 9, 3}, {}, {5, 2, 1}}, Range{{70, 5, 2}, {16, 4, 1}, {0, 1, 0}}}) {
    std::vector<int> visits(size_t{320} * 16 * 8);
    program.run("k", range, visits);
    for (size_t index = 0; index < visits.size(); ++index) {
      const std::array<size_t, 3> id{index % 320, index / 320 % 16, index / 320 / 16};
      bool isInside = true;
      for (size_t axis = 0; axis < 3; ++axis)
        isInside &= id[axis] - range.offset[axis] < range.global[axis];
      ASSERT_EQ(size_t(visits[index]), isInside ? range.global[0] + 1000 * range.global[1] : 0)
          << index;
    }
  }
}

TEST(FreeGroups, AWrongGroupSizeIsStillRefused) {
  const Program program("kernel void k(global int *v) { v[get_global_id(0)] = 1; }");
  std::vector<int> values(10);
  EXPECT_EQ(Kernel(program, "k").bind(values).enqueue({{10}, {4}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(LocalArguments, KeepTheirValuesApartAtEverySize) {
  const Program program(R"(kernel void k(global int *sums, local int *a, local char *b, int n) {
    for (int i = get_local_id(0); i < n; i += get_local_size(0))
      a[i] = i, b[i] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[get_global_id(0)] = a[n - 1] + b[n - 1] + a[0] + b[0];
  })");
  const int most =
      int(info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE) / 80 * 16);
  for (const int count : {1, 100, most / 2, most}) {
    std::vector<int> sums(32);
    program.run("k", {{32}, {16}}, sums, Local{size_t(4 * count)}, Local{size_t(count)}, count);
    EXPECT_EQ(sums, std::vector(32, count + 1));
  }
}

} // namespace
} // namespace clast::test
