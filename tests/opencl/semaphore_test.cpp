#include "support/extensions.h"

#include <gtest/gtest.h>

namespace clast::test {
namespace {

using Ints = std::vector<int>;

class Semaphores : public testing::Test {
protected:
  static Handle<cl_semaphore_khr> makeSemaphore(std::vector<cl_properties> list = {}) {
    list.insert(list.end(), {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0});
    return create(KHR(clReleaseSemaphore), KHR(clCreateSemaphoreWithProperties), context(),
                  list.data());
  }
  static void signal(cl_command_queue on, cl_semaphore_khr semaphore) {
    check(KHR(clEnqueueSignalSemaphores)(on, 1, &semaphore, nullptr, 0, nullptr, nullptr));
  }
  static void wait(cl_command_queue on, cl_semaphore_khr semaphore) {
    check(KHR(clEnqueueWaitSemaphores)(on, 1, &semaphore, nullptr, 0, nullptr, nullptr));
  }
  /// Appends a decimal digit to the value.
  void append(cl_command_queue on, int digit, cl_event after = nullptr) const {
    Kernel kernel(program, "k");
    check(clEnqueueTask(on, kernel.bind(value, digit), after ? 1 : 0, after ? &after : nullptr,
                        nullptr));
  }
  static cl_ulong payload(cl_semaphore_khr semaphore) {
    return info<cl_ulong>(KHR(clGetSemaphoreInfo), semaphore, CL_SEMAPHORE_PAYLOAD_KHR);
  }

  Handle<cl_command_queue> other = create(clReleaseCommandQueue, clCreateCommandQueueWithProperties,
                                          context(), device(), nullptr);
  Program program{"kernel void k(global int *v, int digit) { *v = *v * 10 + digit; }"};
  Handle<cl_mem> value = makeBuffer(Ints{0});
};

TEST_F(Semaphores, AWaitHoldsItsQueueUntilALaterSignal) {
  Handle<cl_semaphore_khr> semaphore = makeSemaphore();
  for (int round = 0; round < 2; ++round) {
    wait(queue(), semaphore);
    append(queue(), 2);
    append(other, 1);
    signal(other, semaphore);
    check(clFinish(queue()));
  }
  EXPECT_EQ(readBuffer<int>(value), Ints{1212});
}

TEST_F(Semaphores, AWaitFollowsASignalThatIsHeldBack) {
  Handle<cl_semaphore_khr> semaphore = makeSemaphore();
  Handle<cl_event> gate = create(clReleaseEvent, clCreateUserEvent, context());
  append(other, 1, gate);
  signal(other, semaphore);
  wait(queue(), semaphore);
  append(queue(), 2);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(readBuffer<int>(value), Ints{12});
}

TEST_F(Semaphores, ThePayloadFollowsSignalsAndWaits) {
  Handle<cl_semaphore_khr> semaphore = makeSemaphore();
  EXPECT_EQ(payload(semaphore), 0);
  signal(queue(), semaphore);
  check(clFinish(queue()));
  EXPECT_EQ(payload(semaphore), 1);
  wait(queue(), semaphore);
  check(clFinish(queue()));
  EXPECT_EQ(payload(semaphore), 0);
}

TEST_F(Semaphores, PassAFailureOnAndHideNone) {
  Handle<cl_semaphore_khr> semaphore = makeSemaphore();
  wait(queue(), semaphore);
  Program failing("kernel void k() { __builtin_trap(); }");
  check(clEnqueueTask(other, Kernel(failing, "k"), 0, nullptr, nullptr));
  signal(other, semaphore);
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(payload(semaphore), 0);
  EXPECT_EQ(clFinish(other), CL_OUT_OF_RESOURCES);
}

TEST_F(Semaphores, AnExportedOneIsOneWithItsImport) {
  for (cl_uint type : {CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR}) {
    auto offered = info<std::array<cl_uint, 2>>(clGetDeviceInfo, device(),
                                                CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
    const std::vector<cl_properties> exportable{CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0};
    if (!std::ranges::count(offered, type)) {
      EXPECT_THROW(makeSemaphore(exportable), std::runtime_error);
      continue;
    }
    Handle<cl_semaphore_khr> exported = makeSemaphore(exportable);
    append(other, 1);
    signal(other, exported);
    int file = info<int>(KHR(clGetSemaphoreHandleForType), exported, device(), type);
    wait(queue(), makeSemaphore({type, cl_properties(file)}));
    append(queue(), 2);
    EXPECT_EQ(readBuffer<int>(value)[0] % 100, 12);
  }
}

} // namespace
} // namespace clast::test
