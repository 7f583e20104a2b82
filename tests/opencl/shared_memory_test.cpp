#include "support/extensions.h"

#include <gtest/gtest.h>

#include <numeric>
#include <sys/mman.h>
#include <thread>

namespace clast::test {
namespace {

#define INTEL(name) extension<name##INTEL_fn>(#name "INTEL")

constexpr const char *addressExtension = "cl_ext_buffer_device_address";

cl_bitfield capabilities(cl_device_info name) {
  return info<cl_bitfield>(clGetDeviceInfo, device(), name);
}

enum class Kind { Coarse, Fine, Device, Host, Shared };
constexpr const char *kindNames[] = {"Coarse", "Fine", "Device", "Host", "Shared"};

class SharedMemory : public testing::TestWithParam<Kind> {
protected:
  void SetUp() override {
    cl_bitfield svm = capabilities(CL_DEVICE_SVM_CAPABILITIES);
    const cl_bitfield offered[] = {
        svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        capabilities(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL),
        capabilities(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL),
        capabilities(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)};
    if (!offered[static_cast<int>(GetParam())])
      GTEST_SKIP() << "the device lacks this kind of memory";
  }
  void TearDown() override {
    check(clFinish(queue()));
    for (void *pointer : owned)
      release(pointer);
  }

  static bool isSvm() { return GetParam() <= Kind::Fine; }

  static void *tryAllocate(size_t size, cl_uint alignment = 0) {
    switch (GetParam()) {
    case Kind::Coarse: return clSVMAlloc(context(), 0, size, alignment);
    case Kind::Fine: return clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
    case Kind::Host: return INTEL(clHostMemAlloc)(context(), nullptr, size, alignment, nullptr);
    default:
      return (GetParam() == Kind::Device ? INTEL(clDeviceMemAlloc) : INTEL(clSharedMemAlloc))(
          context(), device(), nullptr, size, alignment, nullptr);
    }
  }
  template <class T> T *allocate(size_t count, cl_uint alignment = 0) {
    check(owned.emplace_back(tryAllocate(count * sizeof(T), alignment)) ? 0 : -1, "allocating");
    return static_cast<T *>(owned.back());
  }
  static void release(void *pointer) {
    isSvm() ? clSVMFree(context(), pointer) : check(INTEL(clMemBlockingFree)(context(), pointer));
  }

  static cl_int copy(void *to, const void *from, size_t size, cl_bool blocking = CL_TRUE) {
    return (isSvm() ? clEnqueueSVMMemcpy : INTEL(clEnqueueMemcpy))(queue(), blocking, to, from,
                                                                   size, 0, nullptr, nullptr);
  }
  template <class T> static cl_int fill(void *to, const T &pattern, size_t size) {
    return (isSvm() ? clEnqueueSVMMemFill : INTEL(clEnqueueMemFill))(
        queue(), to, &pattern, sizeof pattern, size, 0, nullptr, nullptr);
  }
  static cl_int setPointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    return (isSvm() ? clSetKernelArgSVMPointer : INTEL(clSetKernelArgMemPointer))(kernel, index,
                                                                                  pointer);
  }
  static void launch(const Kernel &kernel, size_t size, const std::vector<void *> &pointers) {
    for (cl_uint index = 0; index < pointers.size(); ++index)
      check(setPointer(kernel, index, pointers[index]));
    check(kernel.enqueue({{size}}));
  }

  /// Lets the host see and change the values, in the most direct way that the kind allows.
  template <class T, class Use> static void onHost(T *values, size_t count, const Use &use) {
    size_t size = count * sizeof(T);
    if (GetParam() == Kind::Device) {
      std::vector<T> own(count);
      check(copy(own.data(), values, size));
      use(own.data());
      return check(copy(values, own.data(), size));
    }
    if (GetParam() != Kind::Coarse) {
      check(clFinish(queue()));
      return use(values);
    }
    check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, values, size, 0, nullptr,
                          nullptr));
    use(values);
    check(clEnqueueSVMUnmap(queue(), values, 0, nullptr, nullptr));
  }
  template <class T> static std::vector<T> read(T *values, size_t count) {
    std::vector<T> seen;
    onHost(values, count, [&](T *own) { seen.assign(own, own + count); });
    return seen;
  }
  template <class T> T *iota(size_t count) {
    T *values = allocate<T>(count);
    onHost(values, count, [&](T *own) { std::iota(own, own + count, T()); });
    return values;
  }

  std::vector<void *> owned;
};

INSTANTIATE_TEST_SUITE_P(Kinds, SharedMemory,
                         testing::Values(Kind::Coarse, Kind::Fine, Kind::Device, Kind::Host,
                                         Kind::Shared),
                         [](const auto &test) { return kindNames[test.index]; });

TEST_P(SharedMemory, AKernelReversesAListThatTheHostLinked) {
  struct Node {
    Node *next;
    cl_long value;
  };
  Node **head = allocate<Node *>(1);
  Node *last = nullptr;
  for (cl_long value = 1; value <= 5; ++value) {
    Node *node = allocate<Node>(1);
    onHost(node, 1, [&](Node *own) { *own = {last, value}; });
    last = node;
  }
  onHost(head, 1, [&](Node **own) { *own = last; });
  Program program(R"(typedef struct Node { global struct Node *next; long value; } Node;
  typedef struct { global Node *first; } List;
  kernel void k(global List *list) {
    global Node *done = 0;
    for (global Node *node = list->first, *next; node; done = node, node = next) {
      next = node->next;
      node->next = done;
      node->value *= 10;
    }
    list->first = done;
  })");
  launch(Kernel(program, "k"), 1, {static_cast<void *>(head)});
  std::vector<cl_long> values;
  for (Node *node = read(head, 1)[0]; node && values.size() < 9; node = read(node, 1)[0].next)
    values.push_back(read(node, 1)[0].value);
  EXPECT_EQ(values, (std::vector<cl_long>{10, 20, 30, 40, 50}));
}

TEST_P(SharedMemory, AnArgumentPointsAnywhereIntoItsAllocation) {
  Program program(R"(kernel void k(global uchar *p, global int *out, global int *none) {
    out[-1] = p[-1];
    out[0] = as_int(vload4(-1, p));
    out[1] = *(global uchar *)((ulong)p & ~15UL);
    out[2] = (p - 1 < p) + 2 * !none;
    p[-2] = 200;
  })");
  Kernel kernel(program, "k");
  for (int offset : {7, 128, 190, 200}) {
    auto *bytes = iota<cl_uchar>(200);
    int *out = allocate<int>(4);
    launch(kernel, 1, {bytes + offset, out + 1, nullptr});
    // The bytes before the pointer count up from this one.
    int word = int(0x01010101U * (offset - 4) + 0x03020100U);
    EXPECT_EQ(read(out, 4), (std::vector{offset - 1, word, offset & ~15, 3}));
    EXPECT_EQ(read(bytes + offset - 3, 2), (std::vector<cl_uchar>{cl_uchar(offset - 3), 200}));
  }
}

TEST_P(SharedMemory, AnArgumentReachesFarBack) {
  constexpr size_t count = 80 << 20;
  int *values = allocate<int>(count);
  check(fill(values, 0, 16));
  Program program(R"(typedef struct { global int *p; } Slot;
  kernel void direct(global int *end) {
    global int *start = end - COUNT + get_global_id(0);
    start[0] = 1 + (start < end);
  }
  kernel void beside(global int *end, global Slot *s) { end[1 - COUNT] = 3; s->p[2] = 4; })",
                  "-DCOUNT=" + std::to_string(count));
  int **slot = allocate<int *>(1);
  check(copy(static_cast<void *>(slot), static_cast<void *>(&values), sizeof values));
  launch(Kernel(program, "direct"), 1, {values + count});
  launch(Kernel(program, "beside"), 1, {values + count, static_cast<void *>(slot)});
  EXPECT_EQ(read(values, 4), (std::vector{2, 3, 4, 0}));
}

TEST_P(SharedMemory, ArgumentsMayMeet) {
  int *values = iota<int>(128);
  Program program(R"(kernel void k(global int *a, global int *b) {
    a[64] = 1;
    *b = 2;
    a[0] = a[64];
    b[-63] = 5;
    a[2] = a[1];
  })");
  launch(Kernel(program, "k"), 1, {values, values + 64});
  EXPECT_EQ(read(values, 3), (std::vector{2, 5, 5}));
}

TEST_P(SharedMemory, CommandsKeepTheirOrderThroughPointers) {
  constexpr size_t count = 1 << 14;
  int *values = allocate<int>(count);
  int *copied = allocate<int>(count);
  Program program(R"(typedef struct { global int *p; } Capture;
  kernel void add(Capture c) { c.p[get_global_id(0)] += 1; }
  kernel void twice(global int *end) { end[-1 - (int)get_global_id(0)] *= 2; })",
                  "-cl-std=CL3.0");
  Kernel add(program, "add");
  add.bind(values);
  check(clSetKernelExecInfo(
      add, isSvm() ? CL_KERNEL_EXEC_INFO_SVM_PTRS : CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
      sizeof values, static_cast<void *>(&values)));
  check(fill(values, 0, count * sizeof(int)));
  for (int round = 0; round < 10; ++round) {
    check(add.enqueue({{count}}));
    launch(Kernel(program, "twice"), count, {values + count});
  }
  check(copy(copied, values, count * sizeof(int), CL_FALSE));
  check(add.enqueue({{count}}));
  EXPECT_EQ(read(copied, count), std::vector(count, 2046));
  EXPECT_EQ(read(values, count), std::vector(count, 2047));
}

TEST_P(SharedMemory, CopiesAndFillsReachEveryKindOfBytes) {
  auto *bytes = iota<cl_uchar>(64);
  check(fill(bytes + 1, cl_uchar{99}, 2));
  check(fill(bytes + 8, cl_ulong{0x0807060504030201}, 16));
  check(copy(bytes + 5, bytes + 41, 3, CL_FALSE));
  std::vector<cl_uchar> first(10);
  std::vector<cl_uchar> second(10);
  check(copy(first.data(), bytes, 10, CL_FALSE));
  check(copy(second.data(), first.data(), 10, CL_FALSE));
  Handle<cl_mem> buffer = makeBuffer(std::vector<cl_uchar>(10));
  check(copy(bytes + 30, second.data(), 10, CL_FALSE));
  check(clEnqueueWriteBuffer(queue(), buffer, CL_FALSE, 0, 10, bytes + 30, 0, nullptr, nullptr));
  check(clEnqueueReadBuffer(queue(), buffer, CL_FALSE, 0, 10, bytes + 50, 0, nullptr, nullptr));
  const std::vector<cl_uchar> expected{0, 99, 99, 3, 4, 41, 42, 43, 1, 2};
  EXPECT_EQ(read(bytes + 50, 10), expected);
  EXPECT_EQ(second, expected);
}

TEST_P(SharedMemory, ABufferUsesItInPlace) {
  int *values = iota<int>(100);
  cl_int code = CL_SUCCESS;
  EXPECT_FALSE(clCreateBuffer(context(), CL_MEM_USE_HOST_PTR, 404, values, &code));
  EXPECT_EQ(code, GetParam() == Kind::Device ? CL_INVALID_HOST_PTR : CL_INVALID_BUFFER_SIZE);
  if (GetParam() == Kind::Device)
    return;
  Handle<cl_mem> buffer =
      create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 8, values + 3);
  EXPECT_TRUE(info<cl_bool>(clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_OFFSET), 0U);
  Program("kernel void k(global int *p, ulong own) { p[1] = p[0] + 100 * ((ulong)p == own); }")
      .run("k", {{1}}, buffer, values + 3);
  EXPECT_EQ(read(values + 3, 3), (std::vector{3, 103, 5}));
  Handle<cl_mem> front =
      create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 8, values);
  Program("kernel void k(global int *p) { p[99] = -p[98]; }").run("k", {{1}}, front);
  EXPECT_EQ(read(values + 99, 1), std::vector{-98});
}

TEST_P(SharedMemory, BadPointersGetErrorCodes) {
  int *values = allocate<int>(16);
  int own[32] = {};
  Program program("kernel void k(global int *p, long n) { *p = n; }");
  Kernel kernel(program, "k");
  EXPECT_EQ(setPointer(kernel, 0, own), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(setPointer(kernel, 0, values + 17), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(setPointer(kernel, 1, values), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(setPointer(kernel, 2, values), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(copy(values, own, 68), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue(), makeBuffer(own, 68), CL_TRUE, 0, 68, values, 0, nullptr,
                                nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(copy(nullptr, values, 4), CL_INVALID_VALUE);
  EXPECT_EQ(copy(values + 1, values, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(fill(own, 0, 4), CL_INVALID_VALUE);
  EXPECT_EQ(fill(values + 1, cl_long{0}, 8), CL_INVALID_VALUE);
  EXPECT_EQ(fill(values + 1, 0, 64), CL_INVALID_VALUE);
  EXPECT_EQ(INTEL(clMemFree)(context(), values + 1), CL_INVALID_VALUE);
  EXPECT_FALSE(tryAllocate(0) || tryAllocate(4, 3) || tryAllocate(SIZE_MAX));

  void *freed = tryAllocate(64);
  kernel.bind(nullptr, cl_long{1});
  check(setPointer(kernel, 0, freed));
  release(freed);
  EXPECT_EQ(kernel.enqueue({{1}}), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(copy(own, freed, 4), CL_INVALID_VALUE);
}

TEST_P(SharedMemory, OutlastsTheCommandsBeforeItsFree) {
  Program program("kernel void k(ulong p) { *(global int *)p = 666; }");
  void *freed = tryAllocate(64);
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, context());
  cl_event awaited = gate;
  Handle<cl_command_queue> waiting = create(
      clReleaseCommandQueue, clCreateCommandQueueWithProperties, context(), device(), nullptr);
  size_t one = 1;
  check(clEnqueueNDRangeKernel(waiting, Kernel(program, "k").bind(freed), 1, nullptr, &one, nullptr,
                               1, &awaited, nullptr));
  release(freed);
  int *next = iota<int>(16);
  check(clFinish(queue()));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(waiting));
  EXPECT_EQ(read(next, 1), std::vector{0});
}

TEST_P(SharedMemory, CopiesSeeWhatIsPartlyMapped) {
  if (!isSvm())
    GTEST_SKIP() << "only SVM is mapped";
  int *values = allocate<int>(8);
  check(fill(values, 7, 32));
  Handle<cl_mem> buffer =
      create(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 4, values + 5);
  check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_WRITE, values + 1, 8, 0, nullptr, nullptr));
  ASSERT_EQ(clEnqueueMapBuffer(queue(), buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr,
                               nullptr),
            values + 5);
  values[1] = 1;
  values[5] = 5;
  std::vector<int> seen(8);
  check(copy(seen.data(), values, 32));
  EXPECT_EQ(seen, (std::vector{7, 1, 7, 7, 7, 5, 7, 7}));
  check(copy(values + 2, std::vector{2, 3}.data(), 8));
  EXPECT_EQ(values[2], 2);
  check(clEnqueueSVMUnmap(queue(), values + 1, 0, nullptr, nullptr));
  check(clEnqueueUnmapMemObject(queue(), buffer, values + 5, 0, nullptr, nullptr));
  EXPECT_EQ(read(values, 8), (std::vector{7, 1, 2, 3, 7, 5, 7, 7}));
}

TEST_P(SharedMemory, DescribesItself) {
  char *start = allocate<char>(100, 4096);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(start) % 4096, 0U);
  auto query = INTEL(clGetMemAllocInfo);
  const cl_uint types[] = {CL_MEM_TYPE_UNKNOWN_INTEL, CL_MEM_TYPE_UNKNOWN_INTEL,
                           CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_HOST_INTEL,
                           CL_MEM_TYPE_SHARED_INTEL};
  EXPECT_EQ(info<cl_uint>(query, context(), start + 99, CL_MEM_ALLOC_TYPE_INTEL),
            types[static_cast<int>(GetParam())]);
  EXPECT_EQ(info<cl_uint>(query, context(), start + 100, CL_MEM_ALLOC_TYPE_INTEL), types[0]);
  EXPECT_EQ(info<void *>(query, context(), start + 99, CL_MEM_ALLOC_BASE_PTR_INTEL),
            isSvm() ? nullptr : start);
  EXPECT_EQ(info<size_t>(query, context(), start, CL_MEM_ALLOC_SIZE_INTEL), isSvm() ? 0U : 100U);
}

/// A GPU's driver hands out addresses that follow each other, and knows nothing of the host's.
TEST_P(SharedMemory, LeavesTheHostsMemoryAlone) {
  constexpr size_t step = 8 << 20;
  uintptr_t start = reinterpret_cast<uintptr_t>(allocate<char>(1)) / step * step;
  std::vector<int *> taken;
  for (uintptr_t address = start; address < start + 64 * step; address += step)
    if (void *page = mmap(reinterpret_cast<void *>(address), 4096, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        page != MAP_FAILED)
      *taken.emplace_back(static_cast<int *>(page)) = 42;
  constexpr size_t count = 5 << 20;
  int *values = allocate<int>(count);
  check(fill(values, 7, count * sizeof(int)));
  EXPECT_EQ(read(values, count), std::vector(count, 7));
  for (int *page : taken) {
    EXPECT_EQ(*page, 42);
    munmap(page, 4096);
  }
}

TEST(Svm, AnUnmapDoesNotOverwriteTheNextMapping) {
  if (!capabilities(CL_DEVICE_SVM_CAPABILITIES))
    GTEST_SKIP() << "the device lacks SVM";
  auto *cell = static_cast<int *>(clSVMAlloc(context(), 0, 64, 0));
  for (int value = 1; value <= 40; ++value) {
    check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, cell, 64, 0, nullptr,
                          nullptr));
    *cell = value;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    check(clEnqueueSVMUnmap(queue(), cell, 0, nullptr, nullptr));
    if (value % 2 == 0) {
      int seen = 0;
      check(clEnqueueSVMMemcpy(queue(), CL_TRUE, &seen, cell, sizeof seen, 0, nullptr, nullptr));
      EXPECT_EQ(seen, value);
    }
  }
  clSVMFree(context(), cell);
}

TEST(Svm, AnEnqueuedFreeWaitsForItsEvents) {
  if (!capabilities(CL_DEVICE_SVM_CAPABILITIES))
    GTEST_SKIP() << "the device lacks SVM";
  void *pointer = clSVMAlloc(context(), 0, 64, 0);
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, context());
  cl_event awaited = gate;
  void *told = nullptr;
  auto tell = [](cl_command_queue, cl_uint, void **pointers, void *data) {
    *static_cast<void **>(data) = pointers[0];
  };
  check(clEnqueueSVMFree(queue(), 1, &pointer, tell, static_cast<void *>(&told), 1, &awaited,
                         nullptr));
  check(clEnqueueSVMFree(queue(), 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr));
  auto migrate = [&, own = static_cast<const void *>(pointer)]() mutable {
    return clEnqueueSVMMigrateMem(queue(), 1, &own, nullptr, 0, 0, nullptr, nullptr);
  };
  EXPECT_EQ(migrate(), CL_SUCCESS);
  EXPECT_EQ(told, nullptr);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(queue()));
  EXPECT_EQ(told, pointer);
  EXPECT_EQ(migrate(), CL_INVALID_VALUE);
}

TEST(DeviceAddresses, LeadIntoTheirBuffers) {
  if (!deviceHas(addressExtension))
    GTEST_SKIP() << "the device lacks " << addressExtension;
  constexpr cl_mem_info addressQuery = 0x5001;
  const cl_mem_properties addressed[] = {0x5000, CL_TRUE, 0};
  auto setAddress =
      extension<cl_int (*)(cl_kernel, cl_uint, cl_ulong)>("clSetKernelArgDevicePointerEXT");
  Program program("kernel void k(global int *p, ulong q) { p[-1] = *(global int *)q + 10; }");
  // The second is the host's memory, at an address that the device cannot use in place.
  alignas(16) int own[] = {0, 1, 2, 3, 4};
  Handle<cl_mem> first = create(clReleaseMemObject, clCreateBufferWithProperties, context(),
                                addressed, CL_MEM_COPY_HOST_PTR, 12, &own[0]);
  Handle<cl_mem> second = create(clReleaseMemObject, clCreateBufferWithProperties, context(),
                                 addressed, CL_MEM_USE_HOST_PTR, 16, own + 1);
  auto address = info<cl_ulong>(clGetMemObjectInfo, first, addressQuery);
  Kernel kernel(program, "k");
  kernel.bind(nullptr, info<cl_ulong>(clGetMemObjectInfo, second, addressQuery) + 8);
  check(setAddress(kernel, 0, address + 8));
  kernel.run({{1}});
  EXPECT_EQ(readBuffer<int>(first), (std::vector{0, 13, 2}));
  EXPECT_EQ(setAddress(kernel, 0, address + 16), CL_INVALID_ARG_VALUE);

  // Neighbours of a round size, of which the first is reached from its end.
  auto makeRound = [&] {
    return create(clReleaseMemObject, clCreateBufferWithProperties, context(), addressed, 0, 4096,
                  nullptr);
  };
  Handle<cl_mem> neighbours[] = {makeRound(), makeRound()};
  check(setAddress(kernel, 0,
                   info<cl_ulong>(clGetMemObjectInfo, neighbours[0], addressQuery) + 4096));
  kernel.run({{1}});
  EXPECT_EQ(readBuffer<int>(neighbours[0]).back(), 13);
  EXPECT_EQ(clGetMemObjectInfo(makeBuffer(own, 4), addressQuery, 8, &address, nullptr),
            CL_INVALID_OPERATION);
}

} // namespace
} // namespace clast::test
