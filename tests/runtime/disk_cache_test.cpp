#include "runtime/disk_cache.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace clast::runtime {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
protected:
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder = fs::path(testing::TempDir()) / ("clast-cache-" + std::to_string(getpid()));
};

TEST_F(Cache, ADamagedEntryIsAMiss) {
  DiskCache cache(folder);
  cache.store("key", "value");
  EXPECT_EQ(DiskCache(folder).load("key"), "value");
  EXPECT_EQ(cache.load("other"), std::nullopt);
  std::ofstream(fs::directory_iterator(folder)->path(), std::ios::app) << '!';
  EXPECT_EQ(cache.load("key"), std::nullopt);
  cache.store("key", "again");
  EXPECT_EQ(cache.load("key"), "again");
}

TEST_F(Cache, StaysWithinItsCapacityAndLeavesOtherFiles) {
  constexpr uint64_t capacity = 1 << 20;
  fs::create_directories(folder);
  std::ofstream(folder / "notes") << "mine";
  for (int index = 0; index < 200; ++index)
    DiskCache(folder, capacity).store(std::to_string(index), std::string(20'000, 'x'));
  uint64_t total = 0;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder))
    total += entry.file_size();
  EXPECT_LE(total, capacity);
  EXPECT_TRUE(DiskCache(folder).load("199"));
  EXPECT_TRUE(fs::exists(folder / "notes"));
}

TEST(Digest, IsTheSameInEveryRelease) {
  EXPECT_EQ(digestOf(""), (Digest{0x99, 0xAA, 0x06, 0xD3, 0x01, 0x47, 0x98, 0xD8, 0x60, 0x01, 0xC3,
                                  0x24, 0x46, 0x8D, 0x49, 0x7F}));
}

} // namespace
} // namespace clast::runtime
