#include "runtime/printf_format.h"

#include <gtest/gtest.h>

namespace clast::runtime {
namespace {

std::string format(const std::string &text, std::vector<uint32_t> sizes,
                   std::vector<uint32_t> words) {
  words.insert(words.begin(), {uint32_t(words.size() + 1), 1});
  const PrintfString strings[] = {{1, text, std::move(sizes)}, {2, "word"}};
  return formatPrintfBuffer(words, strings);
}

TEST(Printf, FormatsScalarsAndVectors) {
  EXPECT_EQ(format("%5d|%-4x|%hhd|%c|%%", {4, 4, 4, 4}, {uint32_t(-3), 255, 255, 'A'}),
            "   -3|ff  |-1|A|%");
  EXPECT_EQ(format("%ld %.2f %g", {8, 4, 8}, {0, 1, 0x3FC00000, 0, 0x40040000}),
            "4294967296 1.50 2.5");
  EXPECT_EQ(format("%v2hhd %v3hu %#v2hlx", {4, 8, 8}, {0xFF01, 0x00020001, 3, 10, 11}),
            "1,-1 1,2,3 0xa,0xb");
  EXPECT_EQ(format("[%6.3s]", {4}, {2}), "[   wor]");
}

TEST(Printf, HostileFormatsArePrintedAsText) {
  EXPECT_EQ(format("%n %*d %1$s %", {4}, {5}), "%n %*d %1$s %");
  EXPECT_EQ(format("%s %s %d", {4}, {12345}), "(null) %s %d");
  EXPECT_EQ(format("%99999999999d", {4}, {1}).size(), 4096U);
  EXPECT_EQ(format("%v16ld.", {4}, {1}), ".");
}

TEST(Printf, ACutRecordEndsTheText) {
  const PrintfString strings[] = {{1, "%d;", {4}}, {2, "never", {UINT32_MAX}}};
  EXPECT_EQ(formatPrintfBuffer(std::vector<uint32_t>{99, 1, 7, 1}, strings), "7;");
  EXPECT_EQ(formatPrintfBuffer(std::vector<uint32_t>{4, 1, 7, 2, 8}, strings), "7;");
  EXPECT_EQ(formatPrintfBuffer(std::vector<uint32_t>{4, 1, 7, 0xFFFFFFFF, 1}, strings), "7;");
}

} // namespace
} // namespace clast::runtime
