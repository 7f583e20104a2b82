// Kernels as people first write them. Each has one pattern that other people's programs showed.

#include "benchmarks.h"

#include "support/embedded_file.h"

#include <algorithm>

CLAST_EMBEDDED_FILE(untuned_sum_source)
CLAST_EMBEDDED_FILE(column_update_source)
CLAST_EMBEDDED_FILE(local_weights_source)
CLAST_EMBEDDED_FILE(linear_search_source)
CLAST_EMBEDDED_FILE(running_sum_source)

namespace bench {

void untunedSum(Trial &trial) {
  size_t n = trial.size(4096, 128);
  std::vector<float> a = trial.random.floats(n * n, -1, 1);
  std::vector<float> x = trial.random.floats(n, -1, 1);
  Buffer<float> y = trial.output<float>(n);
  trial.launch("multiply", {n}, {128}, trial.input(a), trial.input(x), y, cl_int(n));
  trial.measure(untuned_sum_source());

  std::vector<float> result = trial.read(y);
  for (size_t column : trial.samples(n, 200)) {
    double sum = 0;
    for (size_t row = 0; row < n; ++row)
      sum += double{a[row * n + column]} * x[row];
    expectNear(result[column], sum, 2e-7 * static_cast<double>(n), column);
  }
}

void columnUpdate(Trial &trial) {
  size_t n = trial.size(2048, 128);
  std::vector<float> expected = trial.random.floats(n * n, -1, 1);
  std::vector<float> floors = trial.random.floats(n, -1, 1);
  Buffer<float> a = trial.updated(expected);
  trial.launch("raise", {n}, {128}, a, trial.input(floors), cl_int(n));
  trial.measure(column_update_source());

  for (size_t i = 0; i < n * n; ++i)
    expected[i] = std::max(expected[i], floors[i / n]);
  expectEqual(trial.read(a), expected);
}

void localWeights(Trial &trial) {
  constexpr size_t groupSize = 64;
  constexpr size_t sums = 16;
  size_t count = trial.size(1 << 20, 1 << 8);
  size_t rounds = trial.size(256, 8);
  std::vector<float> weights = trial.random.floats(rounds * groupSize, -1, 1);
  std::vector<float> in = trial.random.floats(count, -1, 1);
  Buffer<float> out = trial.output<float>(sums * count);
  trial.launch("weigh", {count}, {groupSize}, trial.input(weights), trial.input(in), out,
               cl_int(rounds));
  trial.measure(local_weights_source());

  std::vector<float> result = trial.read(out);
  for (size_t i : trial.samples(result.size(), 2000)) {
    double sum = 0;
    for (size_t weight = i / count; weight < weights.size(); weight += sums)
      sum += double{in[i % count]} * weights[weight];
    expectNear(result[i], sum, 1e-6 * static_cast<double>(rounds), i);
  }
}

void linearSearch(Trial &trial) {
  size_t count = trial.size(1 << 18, 1 << 9);
  std::vector<float> bounds = trial.random.floats(trial.size(1 << 13, 1 << 8), 0, 1);
  std::ranges::sort(bounds);
  std::vector<float> keys = trial.random.floats(count, 0, 1);
  Buffer<cl_int> found = trial.output<cl_int>(count);
  trial.launch("search", {count}, {128}, trial.input(bounds), cl_int(bounds.size()),
               trial.input(keys), found);
  trial.measure(linear_search_source());

  std::vector<cl_int> expected(count);
  std::ranges::transform(keys, expected.begin(), [&](float key) {
    return cl_int(std::ranges::lower_bound(bounds, key) - bounds.begin());
  });
  expectEqual(trial.read(found), expected);
}

void runningSum(Trial &trial) {
  constexpr size_t groupSize = 128;
  size_t count = trial.size(1 << 24, 1 << 10);
  std::vector<uint32_t> expected = trial.random.words(count);
  Buffer<uint32_t> out = trial.output<uint32_t>(count);
  trial.launch("accumulate", {count}, {groupSize}, trial.input(expected), out,
               trial.output<uint32_t>(count));
  trial.measure(running_sum_source());

  for (size_t i = 0; i < count; ++i)
    expected[i] += i % groupSize != 0 ? expected[i - 1] : 0;
  expectEqual(trial.read(out), expected);
}

} // namespace bench
