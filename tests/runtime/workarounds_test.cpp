// The runtime's answers to faults of drivers, on a device that only claims to have the faults.

#include "clast/device.h"
#include "options/workarounds.h"
#include "runtime/batch.h"
#include "runtime/clock_keeper.h"
#include "runtime/launch.h"
#include "runtime/probe_shaders.h"
#include "runtime/queue.h"
#include "runtime/stream.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <set>

namespace clast::runtime {
namespace {

/// NVIDIA's driver fails to load once a process has unloaded it some thirty times.
class KeepsDriverLoaded : public testing::Environment {
  void SetUp() override {
    if (auto created = Instance::create({}))
      instance = std::move(*created);
  }
  void TearDown() override { instance.reset(); }

  std::unique_ptr<Instance> instance;
};
const auto *const keeper = testing::AddGlobalTestEnvironment(new KeepsDriverLoaded);

class OnChangedAdapter : public testing::Test {
protected:
  void SetUp() override {
    auto created = Instance::create({});
    ASSERT_TRUE(created) << created.error().message;
    instance = std::move(*created);
    adapter = instance->adapters().front();
    adapter.features = features = std::make_shared<DeviceFeatures>(*adapter.features);
  }
  std::unique_ptr<Device> open() { return std::move(*Device::open(*instance, adapter, {""})); }

  std::unique_ptr<Instance> instance;
  Adapter adapter;
  std::shared_ptr<DeviceFeatures> features;
};

DeviceFunctions &functionsOf(Device &device) { return const_cast<DeviceFunctions &>(device.vk()); }

TEST(DriverVersions, AreNumbers) {
  using target::findDriverVersion;
  EXPECT_EQ(findDriverVersion("Mesa 22.3.6 (LLVM 15.0.6)"), (target::DriverVersion{22, 3}));
  EXPECT_EQ(findDriverVersion("Mesa 25.1-devel (git-1a2b3c)"), (target::DriverVersion{25, 1}));
  EXPECT_EQ(findDriverVersion("580.178.04"), (target::DriverVersion{580, 178}));
  EXPECT_EQ(findDriverVersion(""), std::nullopt);
}

// poll-fences
TEST_F(OnChangedAdapter, ALateWaitIsNeverCalled) {
  static int waits = 0;
  adapter.properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  adapter.workarounds["watch-marker"] = false;
  for (bool polls : {false, true}) {
    adapter.workarounds["poll-fences"] = polls;
    std::unique_ptr<Device> device = open();
    std::shared_ptr<Batch> batch = *Batch::create(*device);
    waits = 0;
    functionsOf(*device).QueueSubmit = [](auto...) { return VK_SUCCESS; };
    functionsOf(*device).WaitForFences = [](auto...) {
      ++waits;
      return VK_TIMEOUT;
    };
    ASSERT_TRUE(batch->submit(VK_NULL_HANDLE, VK_NULL_HANDLE));
    EXPECT_FALSE(*batch->wait(1000));
    EXPECT_EQ(waits == 0, polls);
  }
}

// watch-marker
TEST_F(OnChangedAdapter, WorkIsCompleteBeforeItsFenceSaysSo) {
  adapter.workarounds["watch-marker"] = true;
  std::unique_ptr<Device> device =
      std::move(*Device::open(*instance, adapter, {.cacheFolder = "", .stageTransfers = true}));
  BufferRange buffer = *Buffer::create(*device, 4);
  Queue &queue = device->queue();
  for (uint32_t round = 1; round <= 20; ++round) {
    uint32_t word = 0;
    ASSERT_TRUE(queue.write(buffer, &round) && queue.read(buffer, &word) && queue.flush());
    auto *ask =
        std::exchange(functionsOf(*device).GetFenceStatus, [](auto...) { return VK_NOT_READY; });
    while (*queue.poll() < queue.ticket())
      continue;
    functionsOf(*device).GetFenceStatus = ask;
    EXPECT_EQ(word, round);
  }
}

TEST_F(OnChangedAdapter, ABatchWithoutAFenceIsReusedOnlyAfterALaterOne) {
  static PFN_vkQueueSubmit submit = nullptr;
  static std::vector<VkCommandBuffer> submitted;
  adapter.workarounds["watch-marker"] = true;
  std::unique_ptr<Device> device = open();
  submit =
      std::exchange(functionsOf(*device).QueueSubmit,
                    [](VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence) {
                      if (count != 0 && !fence)
                        submitted.push_back(*info->pCommandBuffers);
                      return submit(queue, count, info, fence);
                    });
  // Then no late fence can free a batch sooner.
  functionsOf(*device).GetFenceStatus = [](auto...) { return VK_NOT_READY; };
  Stream stream(*device);
  submitted.clear();
  for (size_t round = 0; std::set(submitted.begin(), submitted.end()).size() == round; ++round) {
    ASSERT_LT(round, 1000U) << "none is reused";
    ASSERT_TRUE(stream.record({}) && stream.submit());
    while (!stream.isIdle())
      ASSERT_TRUE(stream.retire());
    ASSERT_EQ(submitted.size(), round + 1);
  }
  EXPECT_EQ(std::ranges::adjacent_find(submitted), submitted.end());
}

TEST_F(OnChangedAdapter, ALostDeviceEndsTheWaitForAMarker) {
  adapter.workarounds["watch-marker"] = adapter.workarounds["poll-fences"] = true;
  std::unique_ptr<Device> device = open();
  // The work never runs, and only a fence that was submitted tells why.
  static VkFence sent = VK_NULL_HANDLE;
  functionsOf(*device).QueueSubmit = [](VkQueue, uint32_t, const VkSubmitInfo *, VkFence fence) {
    sent = fence;
    return VK_SUCCESS;
  };
  functionsOf(*device).GetFenceStatus = [](VkDevice, VkFence fence) {
    return fence && fence == sent ? VK_ERROR_DEVICE_LOST : VK_NOT_READY;
  };
  Stream stream(*device);
  ASSERT_TRUE(stream.record({}));
  const Status finished = stream.finish();
  ASSERT_FALSE(finished);
  EXPECT_EQ(finished.error().fault, Fault::DeviceLost);
}

// hold-clock
TEST_F(OnChangedAdapter, AHelperOpensTheDeviceUntilSomeTimeAfterItsLastUse) {
  using namespace std::chrono_literals;
  ClockKeeper clock(adapter, {.period = 1ms, .idlePeriods = 2});
  for (unsigned expected : {3, 6}) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (clock.renewals() < expected && std::chrono::steady_clock::now() < deadline) {
      ASSERT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "the application sees a child";
      std::this_thread::sleep_for(200us);
    }
    std::this_thread::sleep_for(500ms);
    ASSERT_EQ(clock.renewals(), expected);
    clock.noteUse();
  }
}

// copy-by-kernel
TEST(CopiesByKernel, AreThoseOfFewWholeWords) {
  static PFN_vkCmdDispatch dispatch = nullptr;
  static int dispatches = 0;
  std::string messages;
  auto instance = std::move(*Instance::create({[&](std::string_view text) { messages += text; }}));
  Adapter adapter = instance->adapters().front();
  adapter.workarounds["copy-by-kernel"] = true;
  auto device =
      std::move(*Device::open(*instance, adapter, {.cacheFolder = "", .stageTransfers = true}));
  dispatch = std::exchange(functionsOf(*device).CmdDispatch, [](auto... arguments) {
    ++dispatches;
    dispatch(arguments...);
  });
  std::vector<uint8_t> source(1 << 20), result(source.size());
  std::ranges::generate(source, std::minstd_rand(1)); // NOLINT(bugprone-random-generator-seed)
  BufferRange from = *Buffer::create(*device, source.size());
  BufferRange to = *Buffer::create(*device, source.size());
  Queue &queue = device->queue();
  for (auto [offset, size, byKernel] : {std::tuple<uint64_t, uint64_t, int>{8, 4, 1},
                                        {4, 1004, 1},
                                        {2, 8, 0},
                                        {4, 7, 0},
                                        {0, 1 << 19, 0}}) {
    std::vector<uint8_t> expected(source.size());
    ASSERT_TRUE(queue.write(from, source.data()) && queue.write(to, expected.data()));
    dispatches = 0;
    ASSERT_TRUE(
        queue.copy(BufferBox{to.buffer, offset}, BufferBox{from.buffer, 12}, {size, 1, 1}) &&
        queue.read(to, result.data()) && queue.finish())
        << messages;
    std::copy_n(&source[12], size, &expected[offset]);
    EXPECT_EQ(result, expected);
    EXPECT_EQ(dispatches, byKernel && adapter.hasDeviceAddresses());
  }
}

// lend-descriptors
TEST_F(OnChangedAdapter, AFailedImportLeavesTheDescriptor) {
  enum Mistake { None, Closes, Reuses };
  static Mistake mistake = None;
  static std::vector<int> tried;
  std::unique_ptr<Device> device = open();
  functionsOf(*device).AllocateMemory = [](VkDevice, const VkMemoryAllocateInfo *info,
                                           const VkAllocationCallbacks *, VkDeviceMemory *) {
    const auto *source = static_cast<const VkImportMemoryFdInfoKHR *>(info->pNext);
    while (source->sType != VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR)
      source = static_cast<const VkImportMemoryFdInfoKHR *>(source->pNext);
    EXPECT_GE(fcntl(source->fd, F_GETFD), 0);
    tried.push_back(source->fd);
    if (mistake != None)
      close(source->fd);
    if (mistake == Reuses) {
      EXPECT_EQ(::open("/dev/null", O_RDONLY), source->fd);
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  };
  const int file = ::open("/dev/null", O_RDONLY);
  for (Mistake next : {None, Closes, Reuses}) {
    mistake = next;
    tried.clear();
    EXPECT_FALSE(Buffer::import(*device, {VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, file}, 64));
    EXPECT_GE(tried.size(), 2U);
    for (int lent : tried)
      EXPECT_EQ(close(lent) == 0, mistake == Reuses);
  }
  EXPECT_EQ(close(file), 0);
}

// refine-double-roots
TEST_F(OnChangedAdapter, ASlowRootIsNotReported) {
  adapter.workarounds["refine-double-roots"] = false;
  EXPECT_EQ(open()->features().doublePrecision.exactSqrt, features->float64);
  adapter.workarounds["refine-double-roots"] = true;
  EXPECT_FALSE(open()->features().doublePrecision.exactSqrt);
}

// spare-rounding-mode. Every device that is tested rounds floats to nearest by itself.
TEST_F(OnChangedAdapter, ANeedlessRoundingModeIsNotReported) {
  features->single.roundToNearestMode = true;
  EXPECT_FALSE(open()->features().single.roundToNearestMode);
}

// prefer-compute-queue
TEST_F(OnChangedAdapter, AQueueWithoutGraphicsIsPreferred) {
  InstanceFunctions functions = instance->functions();
  functions.GetPhysicalDeviceQueueFamilyProperties = [](VkPhysicalDevice, uint32_t *count,
                                                        VkQueueFamilyProperties *families) {
    *count = 2;
    if (families) {
      families[0] = {.queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT};
      families[1] = {.queueFlags = VK_QUEUE_COMPUTE_BIT};
    }
  };
  EXPECT_EQ(describeAdapter(functions, adapter.handle).value_or(Adapter()).queueFamily, 1U);
}

TEST_F(OnChangedAdapter, ExtensionsNewerThanTheValidationLayerAreLeftOut) {
  InstanceFunctions functions = instance->functions();
  functions.EnumerateDeviceExtensionProperties = [](VkPhysicalDevice, const char *, uint32_t *count,
                                                    VkExtensionProperties *extensions) {
    *count = 1;
    if (extensions)
      *extensions = {"VK_KHR_shader_fma"};
    return VK_SUCCESS;
  };
  auto countAt = [&](uint32_t revision) {
    return describeAdapter(functions, adapter.handle, revision)
        .value_or(Adapter())
        .extensions.size();
  };
  EXPECT_EQ(countAt(VK_MAKE_API_VERSION(0, 1, 3, 239)), 0U);
  EXPECT_EQ(countAt(VK_MAKE_API_VERSION(0, 1, 4, 341)), 1U);
}

// bind-descriptor-arrays
TEST_F(OnChangedAdapter, ASetWithAnArrayIsNotPushed) {
  std::unique_ptr<Device> device = open();
  auto isPushed = [&](std::vector<ImplicitArgument> implicit) {
    Reflection reflection;
    reflection.kernels.push_back({.name = "probe",
                                  .arguments = {{.kind = ArgumentKind::StorageImage}},
                                  .implicitArguments = std::move(implicit)});
    return (*(*Module::create(*device, loopProbeShader(), reflection, {}))->kernel("probe"))
        ->isPushed(0);
  };
  EXPECT_EQ(isPushed({}), adapter.maxPushDescriptors != 0);
  EXPECT_FALSE(isPushed({{.property = ArgumentProperty::ImageMipLevels}}));
}

TEST_F(OnChangedAdapter, AModuleThatNeedsMoreIsRefusedByName) {
  features->float64 = features->doublePrecision.preserveSpecialsMode = false;
  std::unique_ptr<Device> device = open();
  auto module = Module::create(*device, floatProbeShader(64, {}), {}, {});
  ASSERT_FALSE(module);
  EXPECT_TRUE(module.error().message.starts_with("the module needs double-specials-mode, float64"))
      << module.error().message;
}

} // namespace
} // namespace clast::runtime
