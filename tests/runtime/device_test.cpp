#include "clast/device.h"
#include "runtime/dispatch.h"
#include "runtime/probe_shaders.h"
#include "runtime/stream.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <numeric>
#include <random>

namespace clast::runtime {
namespace {

class OnDevice : public testing::Test {
protected:
  void SetUp() override {
    auto created = Instance::create({[](std::string_view message) { ADD_FAILURE() << message; }});
    ASSERT_TRUE(created) << created.error().message;
    instance = std::move(*created);
    auto opened = Device::open(*instance, adapter(), {.cacheFolder = ""});
    ASSERT_TRUE(opened) << opened.error().message;
    device = std::move(*opened);
  }
  const Adapter &adapter() const { return instance->adapters().front(); }

  std::unique_ptr<Instance> instance;
  std::unique_ptr<Device> device;
};

/// A kernel that reads and writes the buffer.
Outcome<Launch> prepareLoop(Device &device, const BufferRange &buffer) {
  Reflection reflection;
  reflection.kernels.push_back(
      {.name = "probe", .arguments = {{}}, .requiredWorkGroupSize = Size3{probeGroupSize, 1, 1}});
  CLAST_TRY_ASSIGN(auto module, Module::create(device, loopProbeShader(), reflection, {}));
  CLAST_TRY_ASSIGN(auto kernel, module->kernel("probe"));
  return prepareLaunch(std::move(kernel), {buffer}, {.globalSize = {probeGroupSize, 1, 1}});
}

TEST_F(OnDevice, LiveBuffersNeverOverlap) {
  std::mt19937 random(adapter().bufferAlignment);
  std::vector<std::shared_ptr<Buffer>> live(40);
  for (int round = 0; round < 2000; ++round) {
    std::shared_ptr<Buffer> &slot = live[random() % live.size()];
    slot = nullptr;
    std::shared_ptr<Buffer> made = *Buffer::create(*device, 1 + random() % (1 << random() % 23));
    ASSERT_EQ(made->base() % adapter().bufferAlignment, 0U);
    for (const std::shared_ptr<Buffer> &other : live)
      ASSERT_FALSE(other && other->handle() == made->handle() &&
                   other->base() < made->base() + made->size() &&
                   made->base() < other->base() + other->size());
    slot = made;
  }
}

TEST_F(OnDevice, AnIdleBlockMakesRoomForOneInUse) {
  ASSERT_TRUE(Buffer::create(*device, 256 << 20));
  // A new block is not marked.
  auto takeMark = [&] {
    std::shared_ptr<Buffer> small = *Buffer::create(*device, 5 << 20, Placement::Host);
    return std::exchange(*small->hostData(), std::byte{42});
  };
  takeMark();
  EXPECT_EQ(takeMark(), std::byte{42});
}

TEST_F(OnDevice, ABufferSpansSeveralAllocations) {
  if (!adapter().vulkanFeatures.core.sparseBinding)
    GTEST_SKIP() << "the device has no sparse buffers";
  Adapter limited = adapter();
  limited.largestAllocation = 4 << 20;
  std::unique_ptr<Device> small = std::move(*Device::open(*instance, limited, {""}));
  std::vector<uint32_t> written(3 << 20 | 1);
  std::iota(written.begin(), written.end(), 0);
  std::vector<uint32_t> read(written.size());
  BufferRange buffer = *Buffer::create(*small, written.size() * sizeof(uint32_t));
  EXPECT_EQ(buffer.buffer->block().pieces.size(), 4U);
  Queue &queue = small->queue();
  ASSERT_TRUE(queue.write(buffer, written.data()) && queue.read(buffer, read.data()) &&
              queue.finish());
  EXPECT_TRUE(read == written);
}

TEST_F(OnDevice, TheApplicationsFloatModesDoNotReachTheDevice) {
  std::fesetround(FE_UPWARD);
  std::unique_ptr<Instance> second = std::move(*Instance::create());
  std::unique_ptr<Device> again =
      std::move(*Device::open(*second, second->adapters().front(), {""}));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(again->features().single.exactDivide, device->features().single.exactDivide);
  EXPECT_EQ(again->features().single.exactSqrt, device->features().single.exactSqrt);
}

TEST_F(OnDevice, ALostDeviceFailsEveryWait) {
  BufferRange buffer = *Buffer::create(*device, 16);
  Queue &queue = device->queue();
  const uint8_t pattern[] = {7};
  auto fill = [&] { return queue.fill(BufferBox{buffer.buffer}, pattern, {16, 1, 1}); };
  const_cast<DeviceFunctions &>(device->vk()).QueueSubmit =
      [](VkQueue, uint32_t, const VkSubmitInfo *, VkFence) { return VK_ERROR_DEVICE_LOST; };
  ASSERT_TRUE(fill());
  EXPECT_EQ(queue.finish().error().fault, Fault::DeviceLost);
  EXPECT_EQ(fill().error().fault, Fault::DeviceLost);
  EXPECT_EQ(queue.poll().error().fault, Fault::DeviceLost);
}

TEST_F(OnDevice, ASmallReadDoesNotWaitForEarlierWork) {
  BufferRange buffer = *Buffer::create(*device, 4);
  Queue &queue = device->queue();
  auto fill = [&](uint8_t byte) {
    return queue.fill(BufferBox{buffer.buffer}, {&byte, 1}, {4, 1, 1});
  };
  Ticket before = *queue.poll();
  uint32_t word = 0;
  ASSERT_TRUE(fill(7) && queue.read(buffer, &word) && fill(9));
  EXPECT_EQ(*queue.poll(), before);
  ASSERT_TRUE(queue.finish());
  EXPECT_EQ(word, 0x07070707U);
}

TEST_F(OnDevice, ALongQueueHoldsLittleScratchMemory) {
  Stream stream(*device);
  std::vector<std::weak_ptr<Buffer>> handedOut;
  for (int round = 0; round < 40; ++round) {
    std::shared_ptr<Buffer> buffer = *stream.scratch(16 << 20, Placement::Host);
    handedOut.push_back(buffer);
    Access access = Access::of(buffer, 0, 4, true);
    ASSERT_TRUE(stream.record({&access, 1}));
    ASSERT_LE(std::ranges::count(handedOut, false, &std::weak_ptr<Buffer>::expired), 4);
  }
}

TEST_F(OnDevice, LackOfMemoryInACompletionFailsTheWait) {
  Stream stream(*device);
  (*stream.record({}))->completions.emplace_back([] { throw std::bad_alloc(); });
  EXPECT_EQ(stream.finish().error().fault, Fault::OutOfHostMemory);
}

TEST(Validation, ReportsAMissingBarrier) {
  std::string messages;
  auto instance = std::move(*Instance::create({[&](std::string_view text) { messages += text; }}));
  auto device = std::move(*Device::open(*instance, instance->adapters().front(), {""}));
  BufferRange buffer = *Buffer::create(*device, 4096);
  Launch launch = *prepareLoop(*device, buffer);
  Queue &queue = device->queue();
  auto fillAndLaunch = [&] {
    const uint8_t zero[] = {0};
    return queue.fill(BufferBox{buffer.buffer}, zero, {buffer.size, 1, 1}) &&
           queue.launch(launch) && queue.finish();
  };
  EXPECT_TRUE(fillAndLaunch()) << messages;
  const_cast<DeviceFunctions &>(device->vk()).CmdPipelineBarrier = [](auto...) {};
  EXPECT_FALSE(fillAndLaunch());
  EXPECT_NE(messages.find("SYNC-HAZARD"), std::string::npos) << messages;
}

// The validation layer does not report two kernels that write the same memory.
TEST_F(OnDevice, OnlyKernelsThatShareMemoryGetABarrier) {
  static int barriers = 0;
  const_cast<DeviceFunctions &>(device->vk()).CmdPipelineBarrier = [](auto...) { ++barriers; };
  std::shared_ptr<Buffer> buffer = *Buffer::create(*device, 8192);
  Stream neverSubmitted(*device);
  auto barriersAfter = [&](uint64_t offset) {
    EXPECT_TRUE(recordLaunch(neverSubmitted, *prepareLoop(*device, {buffer, offset, 4096})));
    return barriers;
  };
  EXPECT_EQ(barriersAfter(0), 0);
  EXPECT_EQ(barriersAfter(4096), 0);
  EXPECT_EQ(barriersAfter(2048), 1);
}

TEST_F(OnDevice, PipelinesAreMadeUnderTheDefaultFloatModes) {
  static PFN_vkCreateComputePipelines create = nullptr;
  static int rounding = FE_UPWARD;
  create = std::exchange(const_cast<DeviceFunctions &>(device->vk()).CreateComputePipelines,
                         [](auto... arguments) {
                           rounding = std::fegetround();
                           return create(arguments...);
                         });
  std::fesetround(FE_UPWARD);
  EXPECT_TRUE(prepareLoop(*device, *Buffer::create(*device, 4096)));
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rounding, FE_TONEAREST);
}

TEST_F(OnDevice, TheDefaultWorkGroupFillsSubgroups) {
  auto sizeFor = [&](std::array<uint64_t, 3> global, bool uniform = true) {
    return *chooseLocalSize({3, global}, {.uniformWorkGroups = uniform}, adapter());
  };
  EXPECT_EQ(sizeFor({1 << 20, 1, 1}), (Size3{256, 1, 1}));
  EXPECT_EQ(sizeFor({1024, 1024, 1}), (Size3{32, 8, 1}));
  EXPECT_EQ(sizeFor({1, 512, 1}), (Size3{1, 256, 1}));
  EXPECT_EQ(sizeFor({1009, 1, 1}), (Size3{1, 1, 1}));
  EXPECT_EQ(sizeFor({1009, 1, 1}, false), (Size3{256, 1, 1}));
}

TEST_F(OnDevice, AdaptersAreFoundByIndexOrName) {
  EXPECT_EQ(*instance->findAdapter("0"), &adapter());
  EXPECT_EQ(*instance->findAdapter(adapter().name.substr(1)), &adapter());
  EXPECT_NE(instance->findAdapter("99").error().message.find(adapter().name), std::string::npos);
}

} // namespace
} // namespace clast::runtime
