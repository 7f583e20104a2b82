#include "support/driver.h"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

namespace clast::test {
namespace {

class SharedHostMemory : public testing::Test {
protected:
  void SetUp() override {
    if (!info<cl_bool>(clGetDeviceInfo, device(), CL_DEVICE_HOST_UNIFIED_MEMORY))
      GTEST_SKIP() << "the device has memory of its own";
  }

  static Handle<cl_mem> over(const void *bytes, size_t size) {
    return create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, size,
                  const_cast<void *>(bytes));
  }

  static Kernel adder() {
    static const Program program("kernel void k(global uchar *to, global const uchar *from) { "
                                 "  to[get_global_id(0)] = from[get_global_id(0)] + 1; }");
    return {program, "k"};
  }

  alignas(4096) std::array<uint8_t, 3 * 4096> host{};
};

TEST_F(SharedHostMemory, AtAnyAlignmentAndSize) {
  for (size_t start : {0, 1, 4, 16, 256, 4080}) {
    for (size_t size : {1, 23, 4096}) {
      Handle<cl_mem> buffer = over(&host[start], size);
      std::iota(host.begin(), host.end(), start);
      auto expected = host;
      for (size_t index = start; index < start + size; ++index)
        expected[index] += 2;
      Kernel kernel = adder();
      check(kernel.bind(buffer, buffer).enqueue({{size}}));
      kernel.run({{size}});
      EXPECT_TRUE(host == expected) << size << " bytes at " << start;
    }
  }
}

TEST_F(SharedHostMemory, ThroughSubBuffersAndTransfers) {
  for (size_t start : {256, 3}) {
    host = {};
    uint8_t *bytes = &host[start];
    Handle<cl_mem> whole = over(bytes, 1024);
    const cl_buffer_region region{512, 8};
    Handle<cl_mem> part = create(clReleaseMemObject, clCreateSubBuffer, whole, 0,
                                 CL_BUFFER_CREATE_TYPE_REGION, &region);
    const uint8_t five = 5;
    bytes[0] = 7;
    bytes[519] = 9;
    check(clEnqueueCopyBuffer(queue(), whole, part, 0, 1, 1, 0, nullptr, nullptr));
    check(clEnqueueFillBuffer(queue(), part, &five, 1, 2, 2, 0, nullptr, nullptr));
    check(clEnqueueWriteBuffer(queue(), whole, CL_FALSE, 516, 1, &five, 0, nullptr, nullptr));
    adder().bind(part, part).run({{6}});
    const std::vector<uint8_t> expected{1, 8, 6, 6, 6, 1, 0, 9};
    EXPECT_EQ(std::vector(bytes + 512, bytes + 520), expected);

    bytes[512] = 77;
    EXPECT_EQ(readBuffer<uint8_t>(part)[0], 77);
    bytes[513] = 78;
    void *mapped =
        clEnqueueMapBuffer(queue(), part, CL_TRUE, CL_MAP_READ, 1, 1, 0, nullptr, nullptr, nullptr);
    EXPECT_EQ(mapped, bytes + 513);
    EXPECT_EQ(bytes[513], 78);
    check(clEnqueueUnmapMemObject(queue(), part, mapped, 0, nullptr, nullptr));
    check(clFinish(queue()));
  }
}

TEST_F(SharedHostMemory, KeepsTheOrderOfCommandsOnTheSameBytes) {
  for (size_t start : {0, 1}) {
    host = {};
    Handle<cl_mem> first = over(&host[start], 64);
    Handle<cl_mem> second = over(&host[start], 64);
    Handle<cl_mem> plain = makeBuffer(std::vector<uint8_t>(64));
    check(adder().bind(first, second).enqueue({{64}}));
    check(adder().bind(second, first).enqueue({{64}}));
    check(clEnqueueWriteBuffer(queue(), plain, CL_FALSE, 0, 64, &host[start], 0, nullptr, nullptr));
    check(adder().bind(plain, plain).enqueue({{64}}));
    check(clEnqueueReadBuffer(queue(), plain, CL_FALSE, 0, 64, &host[start], 0, nullptr, nullptr));
    adder().bind(first, first).run({{64}});
    EXPECT_EQ(host[start + 63], 4);
  }
}

TEST_F(SharedHostMemory, IsReachedThroughAStoredPointer) {
  if (!deviceHasAddresses())
    GTEST_SKIP() << "without addresses, a kernel reaches only its arguments";
  Program program(R"(typedef struct { global uchar *to; } Link;
    kernel void keep(global Link *link, global uchar *bytes) { link->to = bytes + 2; }
    kernel void follow(global Link *link) { ++*link->to; })");
  Handle<cl_mem> link = makeBuffer(std::vector<uint64_t>(1));
  for (size_t start : {256, 1}) {
    Handle<cl_mem> buffer = over(&host[start], 8);
    program.run("keep", {{1}}, link, buffer);
    host[start + 2] = 30;
    program.run("follow", {{1}}, link);
    EXPECT_EQ(host[start + 2], 31);
  }
}

TEST_F(SharedHostMemory, MayBeConstant) {
  alignas(256) static constexpr uint8_t constant[] = {10, 20, 30};
  for (size_t start : {0, 1}) {
    std::vector<uint8_t> got(1);
    adder().bind(got, over(&constant[start], 2)).run({{1}});
    EXPECT_EQ(got[0], constant[start] + 1);
  }
}

TEST_F(SharedHostMemory, HoldsImages) {
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2, 1, 1, 32};
  auto image = [&](cl_mem_flags flags, void *texels) {
    return create(clReleaseMemObject, clCreateImage, context(), flags, &format, &shape, texels);
  };
  Program program(R"(kernel void add(read_only image2d_t from, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, at, read_imageui(from, at) + 1);
  }
  kernel void look(read_only image2d_t from, global uint *v) {
    *v = read_imageui(from, (int2)(1, 1)).y;
  })");
  Handle<cl_mem> source = image(CL_MEM_USE_HOST_PTR, &host[0]);
  Handle<cl_mem> target = image(CL_MEM_USE_HOST_PTR, &host[4096]);
  host[32 + 5] = 40;
  host[4096 + 8] = 99;
  program.run("add", {{2, 2}}, source, target);
  EXPECT_EQ(host[4096 + 32 + 5], 41);
  EXPECT_EQ(host[4096 + 8], 99) << "between the rows";

  for (size_t start : {0, 4}) {
    Handle<cl_mem> storage = over(&host[start], 64);
    shape.buffer = storage;
    Handle<cl_mem> inBuffer = image(0, nullptr);
    host[start + 32 + 5] = 50 + start;
    std::vector<unsigned> seen(1);
    program.run("look", {{1}}, inBuffer, seen);
    EXPECT_EQ(seen[0], 50 + start);
  }
}

} // namespace
} // namespace clast::test
