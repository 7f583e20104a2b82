// Contexts of two devices.

#include "support/extensions.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>
#include <random>

namespace clast::test {
namespace {

using Ints = std::vector<int>;

constexpr const char *source = R"(
  kernel void step(global int *v, int n) { size_t i = get_global_id(0); v[i] = v[i] * 3 + n; }
  kernel void scale(global const int *in, global int *out, int start) {
    out[get_global_id(0)] = in[start + get_global_id(0)] * 2;
  }
  kernel void fail() { __builtin_trap(); }
  kernel void keep(global ulong *table, global int *v) { *table = (ulong)v; }
  kernel void follow(global ulong *table) { *(global int *)*table += 1; }
  kernel void shift(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), 0);
    write_imagei(out, at, read_imagei(in, at) + 1);
  })";

std::array<cl_device_id, 2> twoDevices() {
  std::array<cl_device_id, 2> found{};
  cl_uint count = 0;
  check(clGetDeviceIDs(info<cl_platform_id>(clGetDeviceInfo, device(), CL_DEVICE_PLATFORM),
                       CL_DEVICE_TYPE_ALL, 2, found.data(), &count));
  check(count >= 2 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding a second device");
  return found;
}

class TwoDevices : public testing::Test {
protected:
  Handle<cl_command_queue> makeQueue(int side) const {
    return create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, both, devices[side],
                  nullptr);
  }
  Handle<cl_program> makeProgram() const {
    const char *text = source;
    return create(clReleaseProgram, clCreateProgramWithSource, both, 1, &text, nullptr);
  }
  Handle<cl_mem> bufferOf(Ints &values, cl_mem_flags flags = CL_MEM_COPY_HOST_PTR) const {
    return create(clReleaseMemObject, clCreateBuffer, both, flags, values.size() * sizeof(int),
                  values.data());
  }
  static Handle<cl_mem> partOf(cl_mem buffer, size_t first, size_t count) {
    const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
    return create(clReleaseMemObject, clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  &region);
  }
  cl_int launch(int side, cl_kernel kernel, size_t size, cl_event after = nullptr,
                cl_event *event = nullptr) const {
    return clEnqueueNDRangeKernel(queues[side], kernel, 1, nullptr, &size, nullptr, after ? 1 : 0,
                                  after ? &after : nullptr, event);
  }
  Ints read(int side, cl_mem buffer) const {
    Ints values(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(int));
    check(clEnqueueReadBuffer(queues[side], buffer, CL_TRUE, 0, values.size() * sizeof(int),
                              values.data(), 0, nullptr, nullptr));
    return values;
  }

  std::array<cl_device_id, 2> devices = twoDevices();
  Handle<cl_context> both =
      create(clReleaseContext, clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr);
  std::array<Handle<cl_command_queue>, 2> queues{makeQueue(0), makeQueue(1)};
  Program program{makeProgram()};
};

TEST_F(TwoDevices, ShareOnePlatformWhoseDefaultIsTheFirst) {
  cl_uint platforms = 0;
  check(clGetPlatformIDs(0, nullptr, &platforms));
  EXPECT_EQ(platforms, 1);
  Handle<cl_context> usual = create(clReleaseContext, clCreateContextFromType, nullptr,
                                    CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr);
  EXPECT_EQ(info<cl_device_id>(clGetContextInfo, usual, CL_CONTEXT_DEVICES), devices[0]);
  EXPECT_EQ(info<decltype(devices)>(clGetContextInfo, both, CL_CONTEXT_DEVICES), devices);
}

TEST_F(TwoDevices, SplitWorkOverTheHalvesOfABuffer) {
  constexpr int half = 1 << 16;
  for (cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
    Ints numbers(size_t{2} * half);
    Ints zeros(numbers.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    Handle<cl_mem> in = bufferOf(numbers, flags | CL_MEM_READ_ONLY);
    Handle<cl_mem> out = bufferOf(zeros, flags);
    for (int side : {0, 1})
      check(launch(
          side,
          Kernel(program, "scale").bind(in, partOf(out, side * size_t{half}, half), side * half),
          half));
    for (const Handle<cl_command_queue> &one : queues)
      check(clFinish(one));
    Ints doubled = numbers;
    for (int &number : doubled)
      number *= 2;
    EXPECT_EQ(read(0, out), doubled);
    EXPECT_EQ(read(1, out), doubled);
  }
}

TEST_F(TwoDevices, AnEventOrdersCommandsAcrossThemWithoutAWaitingThread) {
  Ints expected(64, 1);
  Handle<cl_mem> buffer = bufferOf(expected);
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, both);
  Handle<cl_event> last = gate;
  for (int round = 0; round < 12; ++round) {
    cl_event event = nullptr;
    check(launch(round % 2, Kernel(program, "step").bind(buffer, round), 64, last, &event));
    last = {event, clReleaseEvent};
    for (int &value : expected)
      value = value * 3 + round;
  }
  std::promise<void> done;
  check(clSetEventCallback(
      last, CL_COMPLETE,
      [](cl_event, cl_int, void *data) { static_cast<std::promise<void> *>(data)->set_value(); },
      &done));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  done.get_future().wait();
  EXPECT_EQ(read(0, buffer), expected);
}

TEST_F(TwoDevices, AFailureOnOneFailsWhatFollowsOnTheOther) {
  Ints values{1};
  Handle<cl_mem> buffer = bufferOf(values);
  cl_event failing = nullptr;
  check(launch(0, Kernel(program, "fail"), 1, nullptr, &failing));
  check(launch(1, Kernel(program, "step").bind(buffer, 1), 1, failing));
  EXPECT_THROW(read(1, buffer), std::runtime_error);
  EXPECT_EQ(read(1, buffer), values);
  check(clReleaseEvent(failing));
}

TEST_F(TwoDevices, RandomCommandsOnPartsAgreeWithTheHost) {
  constexpr size_t unit = 64;
  constexpr size_t units = 8;
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a test repeats
  Ints model(unit * units, 1);
  Handle<cl_mem> buffer = bufferOf(model);
  for (int round = 0; round < 300; ++round) {
    const int side = random() % 2;
    cl_command_queue on = queues[side];
    const size_t first = random() % units * unit;
    const size_t count = 1 + random() % (model.size() - first);
    const std::span part = std::span(model).subspan(first, count);
    const size_t offset = first * sizeof(int);
    switch (random() % 5) {
    case 0:
      check(launch(side, Kernel(program, "step").bind(partOf(buffer, first, count), round), count));
      for (int &value : part)
        value = int(unsigned(value) * 3 + round);
      break;
    case 1:
      check(clEnqueueFillBuffer(on, buffer, &round, sizeof round, offset, part.size_bytes(), 0,
                                nullptr, nullptr));
      std::ranges::fill(part, round);
      break;
    case 2: {
      // The first value of every unit from there on.
      const size_t origin[] = {offset, 0, 0};
      const size_t zero[] = {0, 0, 0};
      const size_t region[] = {sizeof(int), units - first / unit, 1};
      const Ints column(units, -round);
      check(clEnqueueWriteBufferRect(on, buffer, CL_TRUE, origin, zero, region, unit * sizeof(int),
                                     0, 0, 0, column.data(), 0, nullptr, nullptr));
      for (size_t index = first; index < model.size(); index += unit)
        model[index] = -round;
      break;
    }
    case 3: {
      auto *mapped = static_cast<int *>(
          clEnqueueMapBuffer(on, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset,
                             part.size_bytes(), 0, nullptr, nullptr, nullptr));
      ASSERT_TRUE(std::ranges::equal(std::span(mapped, count), part)) << "round " << round;
      mapped[0] = part[0] = round;
      on = queues[random() % 2];
      check(clEnqueueUnmapMemObject(on, buffer, mapped, 0, nullptr, nullptr));
      check(clFinish(on));
      break;
    }
    default: ASSERT_EQ(read(side, buffer), model) << "round " << round;
    }
  }
}

TEST_F(TwoDevices, ImagesMoveToo) {
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 1};
  Ints texels{1, 2, 3, 4, 5, 6, 7, 8};
  Handle<cl_mem> first = create(clReleaseMemObject, clCreateImage, both, CL_MEM_COPY_HOST_PTR,
                                &format, &shape, texels.data());
  Handle<cl_mem> second =
      create(clReleaseMemObject, clCreateImage, both, 0, &format, &shape, nullptr);
  check(launch(1, Kernel(program, "shift").bind(first, second), 2));
  check(launch(0, Kernel(program, "shift").bind(second, first), 2));
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {2, 1, 1};
  check(clEnqueueReadImage(queues[1], first, CL_TRUE, origin, region, 0, 0, texels.data(), 0,
                           nullptr, nullptr));
  EXPECT_EQ(texels, (Ints{3, 4, 5, 6, 7, 8, 9, 10}));
}

TEST_F(TwoDevices, AKeptPointerSeesWhatTheOtherWrote) {
  Ints zeros(2);
  Handle<cl_mem> table = bufferOf(zeros);
  // Its parent is released at once.
  Handle<cl_mem> buffer = partOf(bufferOf(zeros), 0, 2);
  check(launch(1, Kernel(program, "keep").bind(table, buffer), 1));
  check(launch(0, Kernel(program, "step").bind(buffer, 40), 2));
  check(launch(1, Kernel(program, "follow").bind(table), 1));
  EXPECT_EQ(read(0, buffer), (Ints{41, 40}));
}

TEST_F(TwoDevices, ACommandBufferFetchesAtEachReplay) {
  Ints values{1};
  Handle<cl_mem> buffer = bufferOf(values);
  cl_command_queue second = queues[1];
  Handle<cl_command_buffer_khr> commands =
      create(KHR(clReleaseCommandBuffer), KHR(clCreateCommandBuffer), 1, &second, nullptr);
  const size_t one = 1;
  check(KHR(clCommandNDRangeKernel)(commands, nullptr, nullptr,
                                    Kernel(program, "step").bind(buffer, 1), 1, nullptr, &one,
                                    nullptr, 0, nullptr, nullptr, nullptr));
  check(KHR(clFinalizeCommandBuffer)(commands));
  for (int round = 0; round < 2; ++round) {
    check(KHR(clEnqueueCommandBuffer)(0, nullptr, commands, 0, nullptr, nullptr));
    check(launch(0, Kernel(program, "step").bind(buffer, 0), 1));
  }
  EXPECT_EQ(read(0, buffer), Ints{111});
}

TEST_F(TwoDevices, EachHasItsOwnBuildAndBinary) {
  Handle<cl_program> partial = makeProgram();
  check(clBuildProgram(partial, 1, &devices[1], nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_int>(clGetProgramBuildInfo, partial, devices[0], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_NONE);
  Ints values{1};
  Handle<cl_mem> buffer = bufferOf(values);
  EXPECT_EQ(launch(0, Kernel(partial, "step").bind(buffer, 1), 1), CL_INVALID_PROGRAM_EXECUTABLE);

  auto sizes = info<std::array<size_t, 2>>(clGetProgramInfo, partial, CL_PROGRAM_BINARY_SIZES);
  EXPECT_EQ(sizes[0], 0);
  std::vector<unsigned char> binary(sizes[1]);
  std::array<const unsigned char *, 2> places{nullptr, binary.data()};
  check(clGetProgramInfo(partial, CL_PROGRAM_BINARIES, sizeof places,
                         static_cast<void *>(places.data()), nullptr));
  Program loaded(create(clReleaseProgram, clCreateProgramWithBinary, both, 1, &devices[1],
                        &sizes[1], &places[1], nullptr));
  check(launch(1, Kernel(loaded, "step").bind(buffer, 1), 1));
  EXPECT_EQ(read(0, buffer), Ints{4});
}

TEST_F(TwoDevices, DeviceUsmIsCopiedBetweenThemButRunsOnItsOwn) {
  auto allocate = [&](int side) {
    return static_cast<int *>(extension<clDeviceMemAllocINTEL_fn>("clDeviceMemAllocINTEL")(
        both, devices[side], nullptr, 2 * sizeof(int), 0, nullptr));
  };
  auto copy = [&](int side, void *to, const void *from) {
    check(extension<clEnqueueMemcpyINTEL_fn>("clEnqueueMemcpyINTEL")(
        queues[side], CL_TRUE, to, from, 2 * sizeof(int), 0, nullptr, nullptr));
  };
  int *first = allocate(0);
  int *second = allocate(1);
  Ints values{1, 2};
  copy(1, first, values.data());
  copy(0, second, first);
  Kernel step(program, "step");
  step.bind(nullptr, 5);
  check(clSetKernelArgSVMPointer(step, 0, second));
  EXPECT_EQ(launch(0, step, 2), CL_INVALID_OPERATION);
  check(launch(1, step, 2));
  copy(1, first, second);
  copy(0, values.data(), first);
  EXPECT_EQ(values, (Ints{8, 11}));
}

TEST_F(TwoDevices, TheSecondRefusesToFollowPointersWhileTheFirstHasSvm) {
  Ints zeros(2);
  Handle<cl_mem> table = bufferOf(zeros);
  Handle<cl_mem> buffer = bufferOf(zeros);
  check(launch(1, Kernel(program, "keep").bind(table, buffer), 1));
  void *shared = clSVMAlloc(both, CL_MEM_READ_WRITE, 64, 0);
  ASSERT_NE(shared, nullptr);
  EXPECT_EQ(launch(1, Kernel(program, "follow").bind(table), 1), CL_INVALID_OPERATION);
  clSVMFree(both, shared);
  check(launch(1, Kernel(program, "follow").bind(table), 1));
  EXPECT_EQ(read(0, buffer), (Ints{1, 0}));
}

} // namespace
} // namespace clast::test
