// What several queues of one device hand to Vulkan.

#include "runtime/queue.h"

#include <gtest/gtest.h>

namespace clast::runtime {
namespace {

class TwoQueues : public testing::Test {
protected:
  void SetUp() override {
    instance = std::move(*Instance::create());
    device = std::move(*Device::open(*instance, instance->adapters().front(),
                                     {.cacheFolder = "", .stageTransfers = true, .queueCount = 2}));
    buffer = *Buffer::create(*device, 1 << 20);
    submits = waits = 0;
    submit =
        std::exchange(const_cast<DeviceFunctions &>(device->vk()).QueueSubmit,
                      [](VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence) {
                        ++submits;
                        waits += info->waitSemaphoreCount;
                        return submit(queue, count, info, fence);
                      });
  }

  bool fill(size_t queue, uint64_t offset, uint8_t byte) {
    return bool(device->queue(queue).fill(BufferBox{buffer, offset}, {&byte, 1}, {256, 1, 1}));
  }
  bool copy(size_t queue, uint64_t to, uint64_t from) {
    return bool(
        device->queue(queue).copy(BufferBox{buffer, to}, BufferBox{buffer, from}, {256, 1, 1}));
  }
  uint32_t wordAt(size_t queue, uint64_t offset) {
    uint32_t word = 0;
    EXPECT_TRUE(device->queue(queue).read({buffer, offset, 4}, &word) &&
                device->queue(queue).finish());
    return word;
  }

  static inline PFN_vkQueueSubmit submit = nullptr;
  static inline uint32_t submits = 0;
  static inline uint32_t waits = 0;
  std::unique_ptr<Instance> instance;
  std::unique_ptr<Device> device;
  std::shared_ptr<Buffer> buffer;
};

TEST_F(TwoQueues, WorkOnOtherMemoryIsNotWaitedFor) {
  ASSERT_TRUE(fill(0, 0, 1) && device->queue(0).finish());
  ASSERT_TRUE(copy(0, 256, 0) && copy(1, 512, 0));
  EXPECT_EQ(wordAt(1, 512), 0x01010101U);
  EXPECT_EQ(waits, 0U);
  EXPECT_LT(*device->queue(0).poll(), device->queue(0).ticket());
}

TEST_F(TwoQueues, AReadWaitsOnceForTheOthersWrite) {
  ASSERT_TRUE(fill(0, 0, 2) && copy(1, 256, 0) && copy(1, 512, 0));
  EXPECT_EQ(wordAt(1, 512), 0x02020202U);
  EXPECT_EQ(waits, 1U);
}

TEST_F(TwoQueues, AWriteWaitsForTheOthersRead) {
  ASSERT_TRUE(fill(0, 0, 3) && device->queue(0).finish());
  ASSERT_TRUE(copy(0, 256, 0) && fill(1, 0, 4));
  EXPECT_EQ(wordAt(1, 256), 0x03030303U);
  EXPECT_EQ(waits, 1U);
}

TEST_F(TwoQueues, OnlyTheWorkThatWasAskedForIsFollowed) {
  Queue &busy = device->queue(0);
  ASSERT_TRUE(fill(0, 0, 6));
  const Ticket early = busy.ticket();
  ASSERT_TRUE(busy.flush() && fill(0, 256, 7) && device->queue(1).follow(busy, early));
  ASSERT_TRUE(device->queue(1).finish());
  EXPECT_EQ(*busy.poll(), early);
}

TEST_F(TwoQueues, OnlyALargeWriteHasToBeWaitedFor) {
  Queue &queue = device->queue();
  const std::vector<uint32_t> words(buffer->size() / 4, 5);
  ASSERT_TRUE(queue.write({buffer, 0, 4}, words.data()) && queue.wait(queue.noticeableTicket()));
  EXPECT_EQ(submits, 0U);
  EXPECT_EQ(wordAt(1, 0), 5U);
  ASSERT_TRUE(queue.write(buffer, words.data()));
  EXPECT_GT(queue.noticeableTicket(), *queue.poll());
}

} // namespace
} // namespace clast::runtime
