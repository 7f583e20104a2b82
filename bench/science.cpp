#include "benchmarks.h"

#include "support/embedded_file.h"

#include <cmath>
#include <complex>
#include <numbers>

CLAST_EMBEDDED_FILE(nbody_source)
CLAST_EMBEDDED_FILE(fft_source)
CLAST_EMBEDDED_FILE(black_scholes_source)
CLAST_EMBEDDED_FILE(coulomb_double_source)

namespace bench {

void nbody(Trial &trial) {
  constexpr size_t groupSize = 256;
  constexpr float softening = 0.01F;
  size_t count = trial.size(65536, 1024);
  std::vector<float> bodies = trial.random.floats(4 * count, 0, 1);
  Buffer<float> accelerations = trial.output<float>(4 * count);
  trial.launch("accelerate", {count}, {groupSize}, trial.input(bodies), accelerations,
               LocalBytes{groupSize * sizeof(cl_float4)}, cl_int(count), softening);
  trial.measure(nbody_source());

  std::vector<float> result = trial.read(accelerations);
  for (size_t i : trial.samples(count, 100)) {
    std::array<double, 3> sum{};
    for (size_t j = 0; j < count; ++j) {
      auto r = [&](size_t axis) { return double{bodies[4 * j + axis]} - bodies[4 * i + axis]; };
      double square = r(0) * r(0) + r(1) * r(1) + r(2) * r(2) + softening;
      for (size_t axis = 0; axis < 3; ++axis)
        sum[axis] += r(axis) * bodies[4 * j + 3] / (square * std::sqrt(square));
    }
    for (size_t axis = 0; axis < 3; ++axis)
      expectNear(result[4 * i + axis], sum[axis], 3e-5 * static_cast<double>(count), i);
  }
}

void fft(Trial &trial) {
  constexpr size_t points = 1024;
  constexpr size_t groupSize = 256;
  size_t signals = trial.size(32768, 32);
  std::vector<float> in = trial.random.floats(2 * points * signals, -1, 1);
  Buffer<float> out = trial.output<float>(in.size());
  trial.launch("fft", {signals * groupSize}, {groupSize}, trial.input(in), out);
  trial.measure(fft_source());

  std::vector<float> result = trial.read(out);
  for (size_t i : trial.samples(points * signals, 500)) {
    const float *signal = &in[2 * (i - i % points)];
    std::complex<double> sum;
    for (size_t t = 0; t < points; ++t)
      sum += std::complex<double>(signal[2 * t], signal[2 * t + 1]) *
             std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * t % points) / points);
    expectNear(result[2 * i], sum.real(), 1e-4, i);
    expectNear(result[2 * i + 1], sum.imag(), 1e-4, i);
  }
}

void blackScholes(Trial &trial) {
  constexpr float rate = 0.02F;
  constexpr float volatility = 0.3F;
  size_t count = trial.size(3 << 24, 1 << 15);
  std::vector<float> spots = trial.random.floats(count, 5, 30);
  std::vector<float> strikes = trial.random.floats(count, 1, 100);
  std::vector<float> years = trial.random.floats(count, 0.25, 10);
  Buffer<float> calls = trial.output<float>(count);
  Buffer<float> puts = trial.output<float>(count);
  trial.launch("price", {count}, {}, trial.input(spots), trial.input(strikes), trial.input(years),
               calls, puts, rate, volatility);
  trial.measure(black_scholes_source());

  std::vector<float> callPrices = trial.read(calls);
  std::vector<float> putPrices = trial.read(puts);
  auto normalCdf = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
  for (size_t i : trial.samples(count, 30000)) {
    double spread = volatility * std::sqrt(double{years[i]});
    double discounted = strikes[i] * std::exp(-double{rate} * years[i]);
    double d1 = std::log(spots[i] / discounted) / spread + spread / 2;
    double call = spots[i] * normalCdf(d1) - discounted * normalCdf(d1 - spread);
    expectNear(callPrices[i], call, 1e-4, i);
    expectNear(putPrices[i], call - spots[i] + discounted, 1e-4, i);
  }
}

void coulombDouble(Trial &trial) {
  size_t side = trial.size(1024, 64);
  size_t count = trial.size(1024, 128);
  double spacing = 1.0 / static_cast<double>(side);
  std::vector<float> numbers = trial.random.floats(4 * count, 0.01F, 1);
  std::vector<double> atoms(numbers.begin(), numbers.end());
  Buffer<double> grid = trial.output<double>(side * side);
  trial.launch("potential", {side, side}, {16, 16}, trial.input(atoms), cl_int(count), grid,
               spacing);
  trial.measure(coulomb_double_source());

  std::vector<double> result = trial.read(grid);
  for (size_t i : trial.samples(side * side, 2000)) {
    size_t row = i / side;
    double x = static_cast<double>(i % side) * spacing;
    double y = static_cast<double>(row) * spacing;
    double sum = 0;
    for (size_t j = 0; j < atoms.size(); j += 4)
      sum += atoms[j + 3] / std::hypot(atoms[j] - x, atoms[j + 1] - y, atoms[j + 2]);
    expectNear(result[i], sum, 1e-13 * sum, i);
  }
}

} // namespace bench
