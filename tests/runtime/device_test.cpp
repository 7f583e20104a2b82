#include "runtime/queue.h"

#include <gtest/gtest.h>

#include <cfenv>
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
