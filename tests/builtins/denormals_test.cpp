// Denormals, above all those of doubles by the workaround "emulate-double-denormals". The host is
// the reference.

#include "clast/options.h"
#include "expressions.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

namespace clast::tests {
namespace {

constexpr Type real = floatTypes[2];
constexpr Type integer = integerTypes[6];

uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }
double valueOf(uint64_t bits) { return std::bit_cast<double>(bits); }

std::vector<double> edges() {
  using Limits = std::numeric_limits<double>;
  std::vector<double> values;
  for (const double size :
       {0.0, Limits::denorm_min(), 3 * Limits::denorm_min(), 0x1p-1023, Limits::min(),
        Limits::min() - Limits::denorm_min(), Limits::min() + Limits::denorm_min(), 0x1p-970,
        0x1p-537, 0.5, 1 - 0x1p-53, 1.0, 1.5, 0x1p900, Limits::max(), Limits::infinity(),
        Limits::quiet_NaN()})
    values.insert(values.end(), {size, -size});
  return values;
}

/// Products, quotients and sums near the denormals, many of them all but halfway between two.
std::vector<Operands> samples() {
  std::vector<Operands> all;
  for (const double x : edges())
    for (const double y : edges())
      for (const double z : edges())
        all.push_back({bitsOf(x), bitsOf(y), bitsOf(z)});
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low)); };
  auto number = [&](int exponent) {
    const uint64_t fraction = random() >> 12 & ~uint64_t{0} << between(0, 2) * between(0, 53);
    return std::ldexp(valueOf(bitsOf(random() % 2 ? 1 : -1) | fraction), exponent);
  };
  for (int round = 0; round < 20000; ++round) {
    const double y = number(between(-1080, 1024) >> between(0, 8));
    const double tiny = number(between(-1080, -950));
    const double near = number(round % 2 ? between(-1080, -1015) : between(-1026, -1020));
    const long double halfway = near + 0x1p-1075L;
    for (const auto &[x, z] : {std::pair<double, double>(halfway / y, 0),
                               {halfway * y, tiny},
                               {(halfway - tiny) / y, tiny},
                               {number(between(-100, 1000)), near},
                               {near, -near * y}})
      all.push_back({bitsOf(x), bitsOf(y), bitsOf(z)});
    all.push_back({bitsOf(near), bitsOf(tiny), bitsOf(y)});
    all.push_back({bitsOf(tiny), bitsOf(near - tiny), bitsOf(near)});
  }
  return all;
}

template <class Function> Expression exactly(const std::string &text, Function function) {
  using Result = std::invoke_result_t<Function, double, double, double>;
  constexpr bool isTest = std::is_same_v<Result, bool>;
  return {isTest ? integer : real, isTest ? "convert_long#(" + text + ") & 1" : text,
          [=](const Operands &x) -> std::optional<uint64_t> {
            const Result result = function(valueOf(x[0]), valueOf(x[1]), valueOf(x[2]));
            return isTest ? uint64_t{result != 0} : bitsOf(result);
          }};
}

#define AS_ON_HOST(expression)                                                                     \
  exactly(#expression, []([[maybe_unused]] double x, [[maybe_unused]] double y,                    \
                          [[maybe_unused]] double z) { return expression; })

class Denormals : public ExpressionTest {
protected:
  void SetUp() override {
    if (!has(real))
      GTEST_SKIP() << "the device has no doubles";
    options.workarounds["emulate-double-denormals"] = true;
    options.workarounds["flush-float-extremes"] = true;
  }

  /// Each in its own kernel, where a driver is most likely to find a shortcut.
  void checkEach(const std::vector<Expression> &expressions, unsigned lanes = 1) const {
    for (const Expression &expression : expressions)
      check(real, lanes, samples(), {expression});
  }
};

TEST_P(Denormals, ArithmeticIsCorrectlyRounded) {
  const std::vector<Expression> arithmetic = {
      AS_ON_HOST(x + y),        AS_ON_HOST(x - y),   AS_ON_HOST(x * y),    AS_ON_HOST(x / y),
      AS_ON_HOST(fma(x, y, z)), AS_ON_HOST(sqrt(x)), AS_ON_HOST(floor(x)), AS_ON_HOST(ceil(x)),
      AS_ON_HOST(x < y),        AS_ON_HOST(-x),      AS_ON_HOST(fabs(x))};
  checkEach(arithmetic);
  check(real, 3, samples(), arithmetic);
}

TEST_P(Denormals, CompareAsNumbers) {
  checkEach(
      {AS_ON_HOST(x == y), AS_ON_HOST(x != y), AS_ON_HOST(x <= y), AS_ON_HOST(x > y),
       AS_ON_HOST(x >= y), AS_ON_HOST(!(x < y)), AS_ON_HOST(x == 0), AS_ON_HOST(x > 0),
       AS_ON_HOST(x < y || x > y), AS_ON_HOST(x < y ? x : y), AS_ON_HOST(x < 1 ? x : 1),
       AS_ON_HOST(x * y > -1 ? x * y : -1), AS_ON_HOST(fmin(x, y) == fmin(y, z)),
       AS_ON_HOST(fabs(fmax(x, y))), AS_ON_HOST(fabs(fmin(fmax(x, -1), 1))),
       exactly("as_ulong(x * y) << 1 == 0", [](double x, double y, double) { return x * y == 0; }),
       exactly("isnormal(x * y)",
               [](double x, double y, double) { return std::isnormal(x * y); })});
}

TEST_P(Denormals, AreNotZeroWithoutTheirSign) {
  checkEach({AS_ON_HOST(fabs(x) > 0), AS_ON_HOST(-fabs(x) < 0), AS_ON_HOST(fabs(x - y) > 0),
             AS_ON_HOST(fabs(x * y) == 0), AS_ON_HOST(fabs(-(x / y)) == 0),
             AS_ON_HOST(fabs(fma(x, y, z)) != 0), AS_ON_HOST(fabs(fmax(x, y)) <= 0),
             exactly("as_ulong(fabs(copysign(x, y))) == 0",
                     [](double x, double, double) { return x == 0; }),
             exactly("as_ulong(z > 0 ? -x : x + y) << 1 == 0",
                     [](double x, double y, double z) { return (z > 0 ? x : x + y) == 0; })});
}

TEST_P(Denormals, CountAsTheProductOfAMultiplyAdd) {
  // Fused or not, these are exact.
  check(real, 1,
        {{bitsOf(0x1p-1022), bitsOf(0.5), bitsOf(0x1p-1020)},
         {bitsOf(-0x1p-512), bitsOf(0x1p-511), bitsOf(0x1p-972)}},
        {AS_ON_HOST(x * y + z)});
}

TEST_P(Denormals, OfFloatsAreOrderedOrFlushed) {
  constexpr Type single = floatTypes[1];
  auto isRightOrZero = [](const std::string &choice, const char *right) {
    return Expression{
        integer, "(as_uint(" + choice + ") << 1 == 0 || as_uint(" + choice + ") == " + right + ")",
        [](const Operands &) { return 1; }};
  };
  check(single, 1, {{1, 2}, {2, 1}},
        {isRightOrZero("fmin(x, y)", "1"), isRightOrZero("fmax(x, y)", "2"),
         isRightOrZero("fmax(-x, -y)", "0x80000001")});
}

// Each is one step past where the operands' magnitudes show that no denormal matters.
TEST_P(Denormals, AreKeptBesideConstants) {
  checkEach({AS_ON_HOST(x + 0x1p-970), AS_ON_HOST(x + 0x1p-1074), AS_ON_HOST(x * 0x1p1000),
             AS_ON_HOST(x * 0.5), AS_ON_HOST(x / 3), AS_ON_HOST(0x1p-60 / x),
             AS_ON_HOST((x + 1) * 0x1p-1000), AS_ON_HOST(sqrt(x) * sqrt(y)),
             AS_ON_HOST(floor(x) * 0x1p-1023), AS_ON_HOST(fma(x, y, 1)),
             AS_ON_HOST(fma(x, 0x1p1000, 0x1p-60)), AS_ON_HOST(fma(x, fma(y, 3, 2), 1)),
             AS_ON_HOST(fma(x, fma(x, fma(x, 3, 2), 0.5), 1)),
             AS_ON_HOST(fma(x, fma(y, fma(y, 3, 2), 0.5), 1)),
             AS_ON_HOST((z > 0 ? 0x1.0000000000001p-1000 : 1) - (y > 0 ? 0x1p-1000 : 0))});
}

TEST_P(Denormals, AreKeptInAModuleForAnUnknownDevice) {
  EXPECT_TRUE(options.device.doublePrecision.keepsDenormals);
  options.device = {};
  options.workarounds.clear();
  checkEach({AS_ON_HOST(x + y), AS_ON_HOST(x * y), AS_ON_HOST(x / y), AS_ON_HOST(fma(x, y, z)),
             AS_ON_HOST(sqrt(x))});
}

TEST_P(Denormals, AreLeftToTheDeviceIfTheyMayBeZero) {
  if (!std::getenv("CLAST_FLUSH_DENORMALS"))
    GTEST_SKIP() << "only the test layer makes it certain that the device flushes";
  options.math.denormalsAreZero = true;
  check(real, 1, {{1, 1}}, {exactly("x + y", [](double, double, double) { return 0.0; })});
}

CLAST_TEST_ON_PROFILES(Denormals);

} // namespace
} // namespace clast::tests
