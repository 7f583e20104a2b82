#include "model/instructions.h"
#include "runtime/range.h"

#include <gtest/gtest.h>

namespace clast::runtime {
namespace {

TEST(Regions, CoverARangePast32BitsAndGiveItsHighWords) {
  constexpr uint64_t word = uint64_t{1} << 32;
  const Range range{1, {6 * word + 5, 1, 1}, {word - 1, 0, 0}};
  const Size3 local{2, 1, 1};
  uint64_t nextGroup = 0;
  for (const Region &region : splitIntoRegions(range.globalSize, local, {UINT32_MAX, 1, 1})) {
    ASSERT_EQ(region.firstGroup[0], nextGroup);
    const uint64_t items = uint64_t{region.groupCount[0]} * region.localSize[0];
    EXPECT_LT(items, word);
    std::map<uint32_t, uint32_t> constants;
    setHighWords(constants, 10, range, local, region);
    auto high = [&](HighWord which) { return constants.at(10 + reflection::indexOf(which, 0)); };
    EXPECT_EQ(high(HighWord::GlobalSize), 6U);
    EXPECT_EQ(high(HighWord::NumWorkGroups), 3U);
    EXPECT_EQ(high(HighWord::FirstGroupId), nextGroup / word);
    EXPECT_EQ(high(HighWord::FirstGlobalId), (word - 1 + 2 * nextGroup) / word);
    EXPECT_EQ(high(HighWord::LastGlobalId), (word - 2 + 2 * nextGroup + items) / word);
    nextGroup += region.groupCount[0];
    EXPECT_EQ(high(HighWord::LastGroupId), (nextGroup - 1) / word);
  }
  EXPECT_EQ(nextGroup, 3 * word + 3);
}

} // namespace
} // namespace clast::runtime
