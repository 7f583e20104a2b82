#include "samples.h"

#include <climits>
#include <cmath>
#include <numbers>
#include <random>

namespace ulp {
namespace {

constexpr Real pi = std::numbers::pi_v<Real>;

std::vector<Real> edgeValues(const Format &format) {
  const Real normal = std::ldexp(Real(1), format.minExponent());
  const Real epsilon = std::ldexp(Real(1), 1 - format.precision);
  const Real largest = std::ldexp(2 - epsilon, format.maxExponent);
  std::vector<Real> values = {NAN};
  for (const Real size : std::initializer_list<Real>{0,
                                                     normal * epsilon,
                                                     normal * (1 - epsilon),
                                                     normal,
                                                     std::sqrt(normal),
                                                     epsilon,
                                                     0.25,
                                                     0.5 - epsilon / 4,
                                                     0.5,
                                                     1 - epsilon / 2,
                                                     1,
                                                     1 + epsilon,
                                                     1.5,
                                                     pi / 2,
                                                     2,
                                                     2.5,
                                                     3,
                                                     pi,
                                                     10,
                                                     std::log(largest),
                                                     -std::log(normal),
                                                     Real(format.maxExponent),
                                                     0.5 / epsilon + 0.5,
                                                     1 / epsilon + 1,
                                                     2 / epsilon,
                                                     std::sqrt(largest),
                                                     largest / 2,
                                                     largest,
                                                     INFINITY})
    values.insert(values.end(), {format.round(size), -format.round(size)});
  return values;
}

/// The distributions are written out, since the standard library's differ between platforms.
class Generator {
public:
  Generator(const Format &format, uint64_t seed) : format(format), engine(seed) {}

  Sample sample() {
    Sample sample = {value(), value(), value(), integer()};
    switch (engine() % 8) {
    case 0: // A power that neither overflows nor vanishes.
      sample.y = format.round(uniform(format.maxExponent) / std::log2(std::fabs(sample.x)));
      sample.n = std::fabs(sample.y) < INT_MAX ? static_cast<int>(sample.y) : 0;
      break;
    case 1: // A sum that cancels.
      sample.z = nearby(-sample.x * sample.y);
      break;
    case 2: sample.y = nearby(sample.x * static_cast<int>(uniform(4))); break;
    default: break;
    }
    return sample;
  }

private:
  /// Between -limit and limit.
  Real uniform(Real limit) { return std::ldexp(Real(static_cast<int64_t>(engine())), -63) * limit; }
  Real scaled(int lowest, int highest) {
    return uniform(std::ldexp(Real(1), lowest + static_cast<int>(engine() % (highest - lowest))));
  }
  Real nearby(Real value) { return format.decode(format.encode(value) + engine() % 5 - 2); }

  Real value() {
    switch (engine() % 8) {
    case 0:
    case 1: return format.decode(engine());
    case 2: return format.round(uniform(1));
    case 3: return format.round(1 + scaled(-format.precision, 1));
    case 4: return nearby(std::round(scaled(0, 24)) * (engine() % 2 ? pi / 2 : 0.5));
    case 5: return format.round(uniform(format.maxExponent + format.precision));
    case 6: return format.round(scaled(-30, 30));
    default: return format.round(scaled(0, 6));
    }
  }

  int integer() { return static_cast<int>(engine() % 4 ? scaled(2, 12) : scaled(12, 31)); }

  const Format &format;
  std::mt19937_64 engine;
};

} // namespace

std::vector<Sample> makeSamples(const Format &format, size_t count, uint64_t seed) {
  constexpr int integers[] = {0, 1, -1, 2, -2, 3, -3, 150, -150, INT_MAX, INT_MIN};
  const std::vector<Real> edges = edgeValues(format);
  std::vector<Sample> samples;
  for (size_t i = 0; i < edges.size(); ++i)
    for (size_t j = 0; j < edges.size(); ++j)
      samples.push_back({edges[i], edges[j], edges[(i + 2 * j) % edges.size()],
                         integers[j % std::size(integers)]});
  Generator generator(format, seed);
  for (size_t index = 0; index < count; ++index)
    samples.push_back(generator.sample());
  return samples;
}

} // namespace ulp
