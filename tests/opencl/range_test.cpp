#include "support/driver.h"

#include <gtest/gtest.h>

namespace clast::test {
namespace {

constexpr size_t word = size_t{1} << 32;

TEST(WideRanges, IdsCarryIntoTheHighWordInEachDimension) {
  Program program(R"(kernel void k(global ulong *v, uint d) {
    v += 7 * get_global_linear_id();
    size_t id = get_global_id(d);
    v[0] = id;
    v[1] = get_global_offset(d);
    v[2] = get_group_id(d) + 100 * get_num_groups(d) + 10000 * get_global_size(d);
    v[3] = id / 7;
    v[4] = id % (d + 1000);
    v[5] = (float)(id & ~0xFFFFFFFFFFul);
    v[6] = (int)get_global_id(d);
  })",
                  "-cl-std=CL3.0");
  for (size_t offset : {size_t{9}, word - 5, 3 * word + 1, SIZE_MAX - 10}) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      Range range{{1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
      range.global[axis] = 10;
      range.local[axis] = 4;
      range.offset[axis] = offset;
      std::vector<uint64_t> got(70);
      program.run("k", range, got, axis);
      std::vector<uint64_t> expected;
      for (size_t item = 0, id = offset; item < 10; ++item, ++id)
        expected.insert(expected.end(), {id, offset, item / 4 + 100300, id / 7, id % (axis + 1000),
                                         id >> 40 << 40, uint64_t(int32_t(id))});
      EXPECT_EQ(got, expected) << offset << " in dimension " << axis;
    }
  }
}

TEST(WideRanges, TheGlobalSizeMayPass32Bits) {
  if (info<cl_device_type>(clGetDeviceInfo, device(), CL_DEVICE_TYPE) != CL_DEVICE_TYPE_GPU)
    GTEST_SKIP() << "a CPU takes too long over four billion work-items";
  std::vector<uint64_t> got(5);
  Program(R"(kernel void k(global ulong *v) {
    if (get_global_linear_id() == get_global_size(0) - 1)
      vstore4((ulong4)(get_global_id(0), get_global_size(0), get_group_id(0), get_num_groups(0)), 0, v);
    if (get_global_id(0) == 0x100000001)
      v[4] += get_local_id(0);
  })",
          "-cl-std=CL3.0")
      .run("k", {{word + 300}, {128}, {3}}, got);
  EXPECT_EQ(got,
            (std::vector<uint64_t>{word + 302, word + 300, word / 128 + 2, word / 128 + 3, 126}));
}

TEST(WideRanges, WhatSizeTCannotHoldIsRefused) {
  const char *source = "kernel void k(global ulong *v) { *v = get_global_id(0); }";
  Handle<cl_mem> buffer = makeBuffer(std::vector<uint64_t>(1));
  EXPECT_EQ(Kernel(Program(source), "k").bind(buffer).enqueue({{2}, {}, {SIZE_MAX}}),
            CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(Kernel(Program(source), "k").bind(buffer).enqueue({{SIZE_MAX}}),
            CL_INVALID_GLOBAL_WORK_SIZE);
}

} // namespace
} // namespace clast::test
