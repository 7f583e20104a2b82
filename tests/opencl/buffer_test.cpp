#include "support/driver.h"

#include <gtest/gtest.h>

#include <numeric>

namespace clast::test {
namespace {

template <class T = int> std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Handle<cl_mem> subBuffer(cl_mem parent, size_t origin, size_t size) {
  cl_buffer_region region{origin, size};
  return create(clReleaseMemObject, clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                &region);
}

int *map(cl_mem buffer, cl_map_flags flags, size_t first, size_t count,
         cl_bool blocking = CL_TRUE) {
  cl_int code = CL_SUCCESS;
  void *address = clEnqueueMapBuffer(queue(), buffer, blocking, flags, first * sizeof(int),
                                     count * sizeof(int), 0, nullptr, nullptr, &code);
  check(code);
  return static_cast<int *>(address);
}

void unmap(cl_mem buffer, void *address) {
  check(clEnqueueUnmapMemObject(queue(), buffer, address, 0, nullptr, nullptr));
}

void enqueueDoubling(cl_mem buffer, size_t count) {
  static Program program("kernel void k(global int *v) { v[get_global_id(0)] *= 2; }");
  check(Kernel(program, "k").bind(buffer).enqueue({{count}}));
}

size_t baseAlignment() {
  return info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
}

TEST(Buffers, LargeTransfersKeepEveryByte) {
  std::vector<int> values = counting((20 << 20) + 13);
  EXPECT_TRUE(readBuffer<int>(makeBuffer(values)) == values);
}

TEST(Buffers, AWriteSeesAnEarlierReadIntoTheSameHostMemory) {
  Handle<cl_mem> from = makeBuffer(counting(4));
  Handle<cl_mem> to = makeBuffer(std::vector<int>(4));
  std::vector<int> between(4, -1);
  enqueueDoubling(from, 4);
  check(clEnqueueReadBuffer(queue(), from, CL_FALSE, 0, 16, between.data(), 0, nullptr, nullptr));
  check(clEnqueueWriteBuffer(queue(), to, CL_FALSE, 0, 16, between.data(), 0, nullptr, nullptr));
  EXPECT_EQ(readBuffer<int>(to), (std::vector{0, 2, 4, 6}));
}

TEST(Buffers, AWriteSeesAnEarlierMapOfItsSource) {
  Handle<cl_mem> from = makeBuffer(counting(4));
  Handle<cl_mem> to = makeBuffer(std::vector<int>(4));
  enqueueDoubling(from, 4);
  int *mapped = map(from, CL_MAP_READ, 0, 4, CL_FALSE);
  check(clEnqueueWriteBuffer(queue(), to, CL_FALSE, 0, 16, mapped, 0, nullptr, nullptr));
  unmap(from, mapped);
  EXPECT_EQ(readBuffer<int>(to), (std::vector{0, 2, 4, 6}));
}

TEST(Buffers, MappedWritesReachKernels) {
  Handle<cl_mem> buffer = makeBuffer(counting(4));
  int *mapped = map(buffer, CL_MAP_WRITE, 1, 2);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1U);
  mapped[1] += 10;
  unmap(buffer, mapped);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue(), buffer, mapped, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  enqueueDoubling(buffer, 4);
  EXPECT_EQ(readBuffer<int>(buffer), (std::vector{0, 2, 24, 6}));
}

TEST(Buffers, AHostPointerIsWhereMapsLand) {
  std::vector<int> values = counting(4);
  Handle<cl_mem> buffer =
      create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 16, values.data());
  enqueueDoubling(buffer, 4);
  int *mapped = map(buffer, CL_MAP_READ, 2, 2);
  EXPECT_EQ(mapped, &values[2]);
  EXPECT_EQ(values[3], 6);
  unmap(buffer, mapped);
}

TEST(Buffers, SubBuffersShareTheirParent) {
  size_t lead = baseAlignment() / sizeof(int);
  Handle<cl_mem> parent = makeBuffer(std::vector<int>(lead + 3, 1));
  enqueueDoubling(subBuffer(parent, baseAlignment(), 2 * sizeof(int)), 2);
  std::vector<int> expected(lead + 3, 1);
  expected[lead] = expected[lead + 1] = 2;
  EXPECT_EQ(readBuffer<int>(parent), expected);
  EXPECT_THROW(subBuffer(parent, 4, 4), std::runtime_error);
}

TEST(Buffers, FillsTakeAnyPatternAndOffset) {
  for (size_t patternSize : {1, 2, 4, 16, 128}) {
    std::vector<uint8_t> expected(600'000 + 3 * 128, 0xEE);
    Handle<cl_mem> buffer = makeBuffer(expected);
    std::vector<uint8_t> pattern = counting<uint8_t>(patternSize);
    size_t size = 600'000 / patternSize * patternSize + patternSize;
    check(clEnqueueFillBuffer(queue(), buffer, pattern.data(), patternSize, patternSize, size, 0,
                              nullptr, nullptr));
    for (size_t index = 0; index < size; ++index)
      expected[patternSize + index] = pattern[index % patternSize];
    EXPECT_TRUE(readBuffer<uint8_t>(buffer) == expected) << patternSize;
  }
}

TEST(Buffers, RectanglesFollowTheirPitches) {
  Handle<cl_mem> buffer = makeBuffer(counting<uint8_t>(48));
  const size_t origin[] = {1, 1, 0};
  const size_t hostOrigin[] = {1, 0, 0};
  const size_t region[] = {2, 2, 2};
  std::vector<uint8_t> host(12, 99);
  check(clEnqueueReadBufferRect(queue(), buffer, CL_TRUE, origin, hostOrigin, region, 4, 16, 3, 6,
                                host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(host, (std::vector<uint8_t>{99, 5, 6, 99, 9, 10, 99, 21, 22, 99, 25, 26}));
}

TEST(Buffers, CopiesMayInterleaveButNotOverlap) {
  Handle<cl_mem> buffer = makeBuffer(counting<uint8_t>(8));
  auto copyTo = [&](size_t column) {
    const size_t from[] = {0, 0, 0};
    const size_t to[] = {column, 0, 0};
    const size_t region[] = {2, 2, 1};
    return clEnqueueCopyBufferRect(queue(), buffer, buffer, from, to, region, 4, 0, 4, 0, 0,
                                   nullptr, nullptr);
  };
  EXPECT_EQ(copyTo(1), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copyTo(3), CL_INVALID_VALUE);
  EXPECT_EQ(copyTo(2), CL_SUCCESS);
  EXPECT_EQ(readBuffer<uint8_t>(buffer), (std::vector<uint8_t>{0, 1, 0, 1, 4, 5, 4, 5}));
}

TEST(Buffers, AnEmptyCopyDoesNothing) {
  Handle<cl_mem> buffer = makeBuffer(counting(2));
  EXPECT_EQ(clEnqueueCopyBuffer(queue(), buffer, buffer, 0, 4, 0, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(readBuffer<int>(buffer), counting(2));
}

TEST(Buffers, SizesAndOffsetsAreChecked) {
  auto limit = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(clCreateBuffer(context(), 0, limit + 1, nullptr, &code), nullptr);
  EXPECT_EQ(code, CL_INVALID_BUFFER_SIZE);
  Handle<cl_mem> buffer = create(clReleaseMemObject, clCreateBuffer, context(), 0, limit, nullptr);
  EXPECT_EQ(
      clEnqueueReadBuffer(queue(), buffer, CL_TRUE, SIZE_MAX - 1, 4, &code, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
}

TEST(Buffers, KernelsReachTheEndOfTheLargest) {
  auto size = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  Handle<cl_mem> buffer = create(clReleaseMemObject, clCreateBuffer, context(), 0, size, nullptr);
  std::vector<int> last{1, 2, 3, 4};
  check(clEnqueueWriteBuffer(queue(), buffer, CL_TRUE, size - 16, 16, last.data(), 0, nullptr,
                             nullptr));
  std::vector<int> sum(1);
  Program(R"(kernel void k(global int4 *v, ulong count, global int *sum) {
    global int4 *last = v + count - 1;
    if (get_local_id(0) == 0)
      *last *= 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    atomic_inc((global int *)last);
    ((global uchar *)last)[5] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *sum = last->x + last->y;
  })")
      .run("k", {{32}, {32}}, buffer, size / 16, sum);
  check(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, size - 16, 16, last.data(), 0, nullptr,
                            nullptr));
  EXPECT_EQ(last, (std::vector{34, 260, 6, 8}));
  EXPECT_EQ(sum[0], 294);
}

TEST(Memory, RunsOutWithAnErrorCodeAndComesBack) {
  auto total = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_GLOBAL_MEM_SIZE);
  auto size = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2;
  if (total > cl_ulong{4} << 30)
    GTEST_SKIP() << "filling this device would crowd out other programs";
  if (total == 8 * size)
    GTEST_SKIP() << "the device may have more memory than its largest buffer lets it report";
  std::vector<Handle<cl_mem>> held;
  cl_int code = CL_SUCCESS;
  while (held.size() <= 2 * total / size)
    if (cl_mem buffer = clCreateBuffer(context(), 0, size, nullptr, &code))
      held.emplace_back(buffer, clReleaseMemObject);
    else
      break;
  ASSERT_EQ(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  for (int round = 0; round < 4; ++round) {
    check(clEnqueueFillBuffer(queue(), held.back(), &round, 4, 0, 4, 0, nullptr, nullptr));
    held.pop_back();
    held.push_back(create(clReleaseMemObject, clCreateBuffer, context(), 0, size, nullptr));
  }
}

TEST(ImageTransfers, CopiesCrossImageTypesAndUnalignedBuffers) {
  cl_image_format format{CL_RG, CL_UNSIGNED_INT8};
  auto makeImage = [&](cl_image_desc description) {
    return create(clReleaseMemObject, clCreateImage, context(), 0, &format, &description, nullptr);
  };
  Handle<cl_mem> volume = makeImage({CL_MEM_OBJECT_IMAGE3D, 3, 2, 2});
  Handle<cl_mem> layers = makeImage({CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 2});
  const size_t zero[] = {0, 0, 0};
  const size_t secondSlice[] = {0, 0, 1};
  const size_t plane[] = {3, 2, 1};
  check(clEnqueueCopyBufferToImage(queue(), makeBuffer(counting<uint8_t>(13)), volume, 1,
                                   secondSlice, plane, 0, nullptr, nullptr));
  check(clEnqueueCopyImage(queue(), volume, layers, secondSlice, zero, plane, 0, nullptr, nullptr));

  const size_t origin[] = {1, 1, 0};
  const size_t region[] = {2, 1, 1};
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  auto *texels = static_cast<uint8_t *>(clEnqueueMapImage(queue(), layers, CL_TRUE, CL_MAP_READ,
                                                          origin, region, &rowPitch, &slicePitch, 0,
                                                          nullptr, nullptr, nullptr));
  ASSERT_NE(texels, nullptr);
  EXPECT_EQ(std::vector(texels, texels + 4), (std::vector<uint8_t>{9, 10, 11, 12}));
  unmap(layers, texels);
}

} // namespace
} // namespace clast::test
