#include "host_costs.h"

#include "apps/opencl/newer_api.h"
#include "support/embedded_file.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

CLAST_EMBEDDED_FILE(host_costs_source)

#define BENCH_EXTENSION(name) extension<name##_fn>(#name)

namespace bench {

/// Two queues without profiling, each with a buffer whose first word counts the launches on it.
class HostTrial {
public:
  static constexpr size_t mebibyte = 1 << 20;
  static constexpr size_t largestTransfer = 64 * mebibyte;

  static constexpr size_t usualRange = 256;
  static constexpr size_t usualGroup = 64;

  struct Side {
    Shared<cl_command_queue> queue;
    Shared<cl_mem> counts;
    uint32_t launches = 0;
  };

  HostTrial(const Driver &driver, const Settings &settings)
      : driver(driver), host(largestTransfer / sizeof(uint32_t) / (settings.quick ? 16 : 1)) {
    Shared<cl_program> program = driver.build(
        host_costs_source(), settings.buildOptions + (settings.quick ? " -DTRIPS=600" : ""));
    auto kernel = [&](const char *name) {
      return create("clCreateKernel", clCreateKernel, clReleaseKernel, program.get(), name);
    };
    bump = kernel("bump");
    bumpThroughLocal = kernel("bump_through_local");
    bumpSlowly = kernel("bump_slowly");
    for (Side *side : {&first, &second}) {
      side->queue = create("clCreateCommandQueue", clCreateCommandQueue, clReleaseCommandQueue,
                           driver.context.get(), driver.device, 0);
      side->counts = buffer(largestTransfer);
      write(*side, largestTransfer);
    }
  }

  Shared<cl_mem> buffer(size_t size) const {
    return create("clCreateBuffer", clCreateBuffer, clReleaseMemObject, driver.context.get(),
                  CL_MEM_READ_WRITE, size, nullptr);
  }

  static void pass(const Side &side, const Shared<cl_kernel> &kernel) {
    cl_mem counts = side.counts.get();
    check(clSetKernelArg(kernel.get(), 0, sizeof(uintptr_t), static_cast<void *>(&counts)),
          "clSetKernelArg");
  }

  /// Without `local`, the driver chooses. `after` and `event` may be null.
  static void launch(Side &side, const Shared<cl_kernel> &kernel, size_t global = usualRange,
                     size_t local = usualGroup, cl_event after = nullptr,
                     cl_event *event = nullptr) {
    pass(side, kernel);
    check(clEnqueueNDRangeKernel(side.queue.get(), kernel.get(), 1, nullptr, &global,
                                 local ? &local : nullptr, after ? 1 : 0, after ? &after : nullptr,
                                 event),
          "clEnqueueNDRangeKernel");
    ++side.launches;
  }

  /// As a replay of a command buffer, if the driver has those.
  void launchMany(size_t count) {
    if (!hasCommandBuffers()) {
      for (size_t index = 0; index < count; ++index)
        launch(first, bump);
      return;
    }
    if (!recording)
      record(count);
    check(replay(0, nullptr, recording.get(), 0, nullptr, nullptr), "clEnqueueCommandBufferKHR");
    first.launches += count;
  }

  void write(const Side &side, size_t size) {
    host[0] = side.launches;
    check(clEnqueueWriteBuffer(side.queue.get(), side.counts.get(), CL_TRUE, 0, clamp(size),
                               host.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }

  void readAndCheck(const Side &side, size_t size) {
    host[0] = ~side.launches;
    check(clEnqueueReadBuffer(side.queue.get(), side.counts.get(), CL_TRUE, 0, clamp(size),
                              host.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    if (host[0] != side.launches)
      expectNear(host[0], side.launches, 0, 0);
  }

  static void flush(const Side &side) { check(clFlush(side.queue.get()), "clFlush"); }
  static void finish(const Side &side) { check(clFinish(side.queue.get()), "clFinish"); }

  Shared<cl_event> addGate() {
    return gates.emplace_back(
        create("clCreateUserEvent", clCreateUserEvent, clReleaseEvent, driver.context.get()));
  }

  void finishAll() {
    for (const Shared<cl_event> &gate : gates)
      check(clSetUserEventStatus(gate.get(), CL_COMPLETE), "clSetUserEventStatus");
    gates.clear();
    finish(first);
    finish(second);
  }

  Side first;
  Side second;
  Shared<cl_kernel> bump;
  Shared<cl_kernel> bumpThroughLocal;
  Shared<cl_kernel> bumpSlowly;
  Shared<cl_event> lastEvent;

private:
  template <class Function> Function extension(const char *name) const {
    cl_platform_id platform = nullptr;
    check(clGetDeviceInfo(driver.device, CL_DEVICE_PLATFORM, sizeof(uintptr_t),
                          static_cast<void *>(&platform), nullptr),
          "clGetDeviceInfo");
    return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
  }

  /// Versions of the extension without this query have other functions under the same names.
  bool hasCommandBuffers() const {
    size_t size = 0;
    return recording ||
           clGetDeviceInfo(driver.device, CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
                           0, nullptr, &size) == CL_SUCCESS;
  }

  void record(size_t count) {
    using clast::opencl::clCommandNDRangeKernelKHR_fn;
    cl_command_queue queue = first.queue.get();
    recording = create("clCreateCommandBufferKHR", BENCH_EXTENSION(clCreateCommandBufferKHR),
                       BENCH_EXTENSION(clReleaseCommandBufferKHR), 1, &queue, nullptr);
    pass(first, bump);
    for (size_t index = 0; index < count; ++index)
      check(BENCH_EXTENSION(clCommandNDRangeKernelKHR)(recording.get(), nullptr, nullptr,
                                                       bump.get(), 1, nullptr, &usualRange,
                                                       &usualGroup, 0, nullptr, nullptr, nullptr),
            "clCommandNDRangeKernelKHR");
    check(BENCH_EXTENSION(clFinalizeCommandBufferKHR)(recording.get()), "finalizing");
    replay = BENCH_EXTENSION(clEnqueueCommandBufferKHR);
  }

  size_t clamp(size_t size) const { return std::min(size, host.size() * sizeof(uint32_t)); }

  const Driver &driver;
  std::vector<uint32_t> host;
  std::vector<Shared<cl_event>> gates;
  Shared<cl_command_buffer_khr> recording;
  clEnqueueCommandBufferKHR_fn replay = nullptr;
};

namespace {

void launchAndFinish(HostTrial &trial, size_t) {
  HostTrial::launch(trial.first, trial.bump);
  HostTrial::finish(trial.first);
}

void launchInAStream(HostTrial &trial, size_t) { HostTrial::launch(trial.first, trial.bump); }

void launchAndFlush(HostTrial &trial, size_t) {
  HostTrial::launch(trial.first, trial.bump);
  HostTrial::flush(trial.first);
}

void replayAndFinish(HostTrial &trial, size_t) {
  trial.launchMany(100);
  HostTrial::finish(trial.first);
}

void roundTrip(HostTrial &trial, size_t) {
  trial.write(trial.first, sizeof(uint32_t));
  HostTrial::launch(trial.first, trial.bump);
  trial.readAndCheck(trial.first, sizeof(uint32_t));
}

void newRange(HostTrial &trial, size_t index) {
  HostTrial::launch(trial.first, trial.bump, 1000 + index, 0);
}

void newLocalSize(HostTrial &trial, size_t index) {
  check(clSetKernelArg(trial.bumpThroughLocal.get(), 1, 256 + 16 * index, nullptr),
        "clSetKernelArg");
  HostTrial::launch(trial.first, trial.bumpThroughLocal);
}

void newGroupSize(HostTrial &trial, size_t index) {
  HostTrial::launch(trial.first, trial.bump, 4 * (index + 1), index + 1);
}

template <size_t size> void launchOnANewBuffer(HostTrial &trial, size_t) {
  HostTrial::Side fresh{trial.first.queue, trial.buffer(size)};
  HostTrial::launch(fresh, trial.bump);
  HostTrial::finish(fresh);
}

template <size_t size> void writeAndRead(HostTrial &trial, size_t) {
  trial.write(trial.first, size);
  trial.readAndCheck(trial.first, size);
}

void longKernel(HostTrial &trial, size_t) {
  HostTrial::launch(trial.first, trial.bumpSlowly);
  HostTrial::finish(trial.first);
}

void longKernelOnEachQueue(HostTrial &trial, size_t) {
  for (HostTrial::Side *side : {&trial.first, &trial.second}) {
    HostTrial::launch(*side, trial.bumpSlowly);
    HostTrial::flush(*side);
  }
  trial.finishAll();
}

void launchAfterTheOtherQueue(HostTrial &trial, size_t index) {
  HostTrial::Side &side = index % 2 ? trial.second : trial.first;
  cl_event event = nullptr;
  HostTrial::launch(side, trial.bump, 256, 64, trial.lastEvent.get(), &event);
  trial.lastEvent = {event, clReleaseEvent};
  HostTrial::flush(side);
}

void launchBehindAUserEvent(HostTrial &trial, size_t) {
  HostTrial::launch(trial.first, trial.bump, 256, 64, trial.addGate().get());
}

constexpr HostCost costs[] = {
    {"launch, finish", 2000, launchAndFinish},
    {"launch, in a stream", 20000, launchInAStream},
    {"launch, flush", 5000, launchAndFlush},
    {"replay 100 launches, finish", 200, replayAndFinish},
    {"write 4 B, launch, read 4 B", 2000, roundTrip},
    {"new range, no group size", 300, newRange},
    {"new size of a local argument", 100, newLocalSize},
    {"new group size", 100, newGroupSize},
    {"new 1 MiB, launch, finish", 100, launchOnANewBuffer<HostTrial::mebibyte>},
    {"new 64 MiB, launch, finish", 100, launchOnANewBuffer<HostTrial::largestTransfer>},
    {"write and read 1 MiB", 200, writeAndRead<HostTrial::mebibyte>},
    {"write and read 64 MiB", 10, writeAndRead<HostTrial::largestTransfer>},
    {"a small long kernel", 100, longKernel},
    // Few steps, as load raises a GPU's clock again. Any open driver may hold it for all.
    {"that kernel after 6 s idle", 20, longKernel, std::chrono::seconds(6)},
    {"one on each of two queues", 100, longKernelOnEachQueue},
    {"launch after another queue's", 2000, launchAfterTheOtherQueue},
    {"launch behind a user event", 500, launchBehindAUserEvent}};

} // namespace

std::span<const HostCost> hostCosts() { return costs; }

double measureHostCost(const HostCost &cost, const Driver &driver, const Settings &settings) {
  HostTrial trial(driver, settings);
  const size_t steps = settings.quick ? cost.steps / 100 + 2 : cost.steps;
  // A first step takes the costs that are paid only once.
  cost.step(trial, steps);
  trial.finishAll();
  if (!settings.quick)
    std::this_thread::sleep_for(cost.idleBefore);
  const auto start = std::chrono::steady_clock::now();
  for (size_t index = 0; index < steps; ++index)
    cost.step(trial, index);
  trial.finishAll();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  trial.readAndCheck(trial.first, sizeof(uint32_t));
  trial.readAndCheck(trial.second, sizeof(uint32_t));
  return time.count() / static_cast<double>(steps);
}

} // namespace bench
