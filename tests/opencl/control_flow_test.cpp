// Control flow that becomes a state machine, against the same steps on the host.

#include "support/driver.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace clast::test {
namespace {

/// Loops of `goto` inside each other, each with several ways in.
class Tangle {
public:
  explicit Tangle(unsigned seed) : random(seed), jumpsFar(seed % 2 == 0) {
    addLoop(2 + seed / 2 % (variables - 1));
  }

  std::string source() const {
    std::ostringstream text;
    text << "kernel void k(global uint *p) {\n  uint sum = p[get_global_id(0)], v[" << variables
         << "] = {0};\n  int fuel = " << startingFuel << ";\n";
    for (size_t index = 0; index < steps.size(); ++index) {
      const auto [kind, operand] = steps[index];
      text << "L" << index << ": ";
      if (kind == Kind::Keep)
        text << "v[" << operand << "] = sum * 7 + 1;\n";
      else if (kind == Kind::Use)
        text << "sum = sum * 31 + (sum >> 11) + v[" << operand << "];\n";
      else
        text << "if ((sum >> " << index % 13 << ") % 3 == 0 && fuel-- > 0) goto L" << operand
             << ";\n";
    }
    text << "  p[get_global_id(0)] = sum;\n}\n";
    return text.str();
  }

  uint32_t run(uint32_t sum) const {
    std::array<uint32_t, variables> kept{};
    int fuel = startingFuel;
    for (size_t index = 0; index < steps.size(); ++index) {
      const auto [kind, operand] = steps[index];
      if (kind == Kind::Keep)
        kept[operand] = sum * 7 + 1;
      else if (kind == Kind::Use)
        sum = sum * 31 + (sum >> 11) + kept[operand];
      else if ((sum >> index % 13) % 3 == 0 && fuel-- > 0)
        index = operand - 1;
    }
    return sum;
  }

private:
  enum class Kind { Keep, Use, Jump };
  static constexpr unsigned variables = 8;
  static constexpr int startingFuel = 60;

  /// Each loop keeps a value across the loops inside it.
  void addLoop(unsigned depth) {
    const size_t firstJump = steps.size();
    const size_t start = firstJump + 1 + random() % (jumpsFar ? 6 : 2);
    steps.resize(start, {Kind::Jump, 0});
    steps.emplace_back(Kind::Use, random() % variables);
    steps.emplace_back(Kind::Use, random() % variables);
    steps.emplace_back(Kind::Keep, depth - 1);
    if (depth > 1)
      addLoop(depth - 1);
    steps.emplace_back(Kind::Use, depth - 1);
    steps.emplace_back(Kind::Jump, start);
    for (size_t jump = firstJump; jump < start; ++jump)
      steps[jump].second = start + 1 + random() % (jumpsFar ? steps.size() - start - 1 : 2);
  }

  std::mt19937 random;
  /// Into the inner loops too, as a coroutine does.
  bool jumpsFar;
  std::vector<std::pair<Kind, size_t>> steps;
};

std::vector<uint32_t> startingValues() {
  std::vector<uint32_t> values(32);
  std::iota(values.begin(), values.end(), 12345);
  return values;
}

TEST(ControlFlow, ValuesLastThroughTangledLoops) {
  for (unsigned seed = 0; seed < 14; ++seed) {
    const Tangle tangle(seed);
    std::vector<uint32_t> values = startingValues(), expected = values;
    for (uint32_t &value : expected)
      value = tangle.run(value);
    Program(tangle.source()).run("k", {{values.size()}}, values);
    ASSERT_EQ(values, expected) << tangle.source();
  }
}

uint32_t mixOnHost(unsigned depth, uint32_t x) {
  if (depth == 0)
    return x * 31 + (x >> 7);
  const uint32_t first = mixOnHost(depth - 1, x);
  const uint32_t second = (first & 4) != 0 ? mixOnHost(depth - 1, first + 1) : 5;
  return mixOnHost(depth - 1, second ^ x) + first;
}

TEST(ControlFlow, AKernelThatInliningWouldMakeHugeRuns) {
  // Over a million instructions, if every call were a copy.
  constexpr unsigned depth = 11;
  std::string source = R"(
    #define MIX(name, inner) __attribute__((noinline)) uint name(uint x) {     \
      const uint first = inner(x), second = first & 4 ? inner(first + 1) : 5; \
      return inner(second ^ x) + first; }
    uint mix0(uint x) { return x * 31 + (x >> 7); }
  )";
  for (unsigned level = 1; level <= depth; ++level)
    source += "MIX(mix" + std::to_string(level) + ", mix" + std::to_string(level - 1) + ")\n";
  source += "kernel void k(global uint *p) { p += get_global_id(0); *p = mix" +
            std::to_string(depth) + "(*p); }";
  std::vector<uint32_t> values = startingValues(), expected = values;
  for (uint32_t &value : expected)
    value = mixOnHost(depth, value);
  Program(source).run("k", {{values.size()}}, values);
  EXPECT_EQ(values, expected);
}

} // namespace
} // namespace clast::test
