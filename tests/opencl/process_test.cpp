// Each test runs in a process of its own, in which OpenCL has not been used yet.

#include "support/driver.h"

#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <thread>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clast::test {
namespace {

using namespace std::chrono_literals;

/// Runs `main` as a program's, which must end with status 0 and not hang.
void expectCleanExit(const std::function<bool()> &main, const char *message = "") {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((alarm(120), std::exit(main() ? 0 : 1)), testing::ExitedWithCode(0), message);
}

/// Vulkan's validation layer does not survive the destruction of its static objects.
void turnValidationOff() {
  setenv("CLAST_VALIDATE", "0", 1);
  if (std::getenv("CLAST_SMALL_DEVICE"))
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_CLAST_testing", 1);
}

/// A source that no cache has seen.
std::string newSource() {
  static std::atomic<int> count = 0;
  return "kernel void k(global int *v) { v[get_local_id(0)] += 1 + (*v == " +
         std::to_string(getpid() * 1000L + ++count) + "); }";
}

bool buildsAndRuns() {
  std::vector<int> values{41};
  Program(newSource()).run("k", {{1}}, values);
  return values[0] == 42;
}

std::atomic<int> roundsDone = 0;
std::atomic<bool> stopsWorking = false;

/// It uses objects of its own, as the shared ones are destroyed at exit, and ignores errors.
void buildAndLaunchInALoop() {
  cl_device_id only = device();
  cl_context context = clCreateContext(nullptr, 1, &only, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, only, nullptr, nullptr);
  cl_mem buffer = clCreateBuffer(context, 0, 256, nullptr, nullptr);
  while (!stopsWorking) {
    const std::string source = newSource();
    const char *text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    // Each size needs a pipeline, so most of the time is spent in the Vulkan driver's compiler.
    for (size_t size = 1; size <= 4; ++size) {
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, &size, 0, nullptr, nullptr);
      clFinish(queue);
      ++roundsDone;
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
  }
}

bool awaitRounds(int count) {
  while (roundsDone < count)
    std::this_thread::sleep_for(1ms);
  return true;
}

bool startWorkers(int rounds) {
  for (int worker = 0; worker < 3; ++worker)
    std::thread(buildAndLaunchInALoop).detach();
  return awaitRounds(rounds);
}

TEST(Exit, WhileOtherThreadsBuildAndLaunch) {
  expectCleanExit([] { return buildsAndRuns() && startWorkers(1); });
}

TEST(Exit, OnAThreadThatNeverUsedOpenCL) {
  expectCleanExit([] { return startWorkers(5); });
}

TEST(Exit, ThatTakesLong) {
  expectCleanExit([] {
    device();
    // Longer than other threads are held.
    std::atexit([] { std::this_thread::sleep_for(2500ms); });
    return startWorkers(2);
  });
}

TEST(Exit, ThatJoinsAWorker) {
  expectCleanExit([] {
    turnValidationOff();
    static struct Pool {
      ~Pool() {
        stopsWorking = true;
        worker.join();
      }
      std::thread worker;
    } pool;
    pool.worker = std::thread(buildAndLaunchInALoop);
    return awaitRounds(2);
  });
}

TEST(Exit, WhileAThreadWaitsForAUserEvent) {
  expectCleanExit([] {
    cl_event never = clCreateUserEvent(context(), nullptr);
    std::thread([never] { clWaitForEvents(1, &never); }).detach();
    return buildsAndRuns();
  });
}

TEST(Exit, LetsADestructorReadResults) {
  expectCleanExit([] {
    turnValidationOff();
    static cl_command_queue lastQueue = nullptr;
    static cl_mem results = nullptr;
    std::atexit([] {
      int value = 0;
      cl_int code = clEnqueueReadBuffer(lastQueue, results, CL_TRUE, 0, sizeof value, &value, 0,
                                        nullptr, nullptr);
      // With end-calls-at-exit, which no CPU device needs, the call must fail and not crash.
      bool isGpu =
          info<cl_device_type>(clGetDeviceInfo, device(), CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
      if (code == CL_SUCCESS ? value != 8 : !isGpu)
        _exit(2);
    });
    Handle<cl_mem> buffer = makeBuffer(std::vector{7});
    check(clRetainMemObject(results = buffer));
    check(clRetainCommandQueue(lastQueue = queue()));
    return Kernel(Program(newSource()), "k").bind(buffer).enqueue({{1}}) == CL_SUCCESS;
  });
}

bool holdsInAChild(const std::function<bool()> &main) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    std::exit(main() ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

// Without end-children-early, the parent hangs in its own exit on a driver with that fault.
TEST(Fork, AChildGetsErrorsAndItsParentGoesOn) {
  auto isRefused = [] {
    return clFinish(queue()) == CL_OUT_OF_RESOURCES &&
           !info<cl_bool>(clGetDeviceInfo, device(), CL_DEVICE_AVAILABLE) &&
           clRetainContext(context()) == CL_SUCCESS;
  };
  expectCleanExit(
      [&] {
        Handle<cl_mem> buffer = makeBuffer(std::vector{7});
        check(Kernel(Program(newSource()), "k").bind(buffer).enqueue({{1}}));
        check(clFlush(queue()));
        return holdsInAChild(isRefused) && readBuffer<int>(buffer)[0] == 8;
      },
      "forked after its parent opened a device");
}

TEST(Fork, AChildExitsWhateverTheOtherThreadsWereDoing) {
  expectCleanExit([] {
    turnValidationOff();
    bool exited = buildsAndRuns() && startWorkers(1);
    for (int child = 0; child < 20; ++child)
      exited &= awaitRounds(roundsDone + 1) && holdsInAChild([] { return true; });
    return exited;
  });
}

TEST(Signals, NoneComesOfALimitOnTheSizeOfFiles) {
  expectCleanExit([] {
    // A Vulkan driver may keep memory in a file, so the limit comes once there is some.
    buildsAndRuns();
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit tiny{16, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tiny);
    const bool works = buildsAndRuns();
    setrlimit(RLIMIT_FSIZE, &before);
    return works;
  });
}

TEST(Signals, NoneComesOfPrintingToAClosedPipe) {
  expectCleanExit([] {
    int ends[2];
    if (pipe(ends) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]) != 0)
      return false;
    std::signal(SIGPIPE, SIG_DFL);
    std::vector<int> value(1);
    Program(R"(kernel void k(global int *v) { printf("lost\n"); *v = 3; })").run("k", {{1}}, value);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    return value[0] == 3 && sigismember(&blocked, SIGPIPE) == 0;
  });
}

} // namespace
} // namespace clast::test
