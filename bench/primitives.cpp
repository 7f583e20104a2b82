#include "benchmarks.h"

#include "support/embedded_file.h"

#include <algorithm>
#include <numeric>

CLAST_EMBEDDED_FILE(reduction_source)
CLAST_EMBEDDED_FILE(scan_source)
CLAST_EMBEDDED_FILE(histogram_source)
CLAST_EMBEDDED_FILE(radix_sort_source)

namespace bench {
namespace {

constexpr size_t groupSize = 256;

/// Lists the launches of an exclusive scan, and returns the buffer that they fill.
Buffer<uint32_t> launchScan(Trial &trial, const Buffer<uint32_t> &in) {
  size_t blocks = (in.count + 2 * groupSize - 1) / (2 * groupSize);
  Buffer<uint32_t> out = trial.output<uint32_t>(in.count);
  Buffer<uint32_t> totals = trial.output<uint32_t>(blocks);
  trial.launch("scan_blocks", {blocks * groupSize}, {groupSize}, in, out, totals,
               cl_uint(in.count));
  if (blocks > 1)
    trial.launch("add_offsets", {blocks * 2 * groupSize}, {groupSize}, out,
                 launchScan(trial, totals), cl_uint(in.count));
  return out;
}

} // namespace

void reduction(Trial &trial) {
  size_t count = trial.size(3 << 26, 1 << 18);
  size_t groups = trial.size(4096, 16);
  std::vector<float> in = trial.random.floats(count, 0, 1);
  Buffer<float> partial = trial.output<float>(groups);
  Buffer<float> total = trial.output<float>(1);
  LocalBytes scratch{groupSize * sizeof(float)};
  trial.launch("reduce", {groups * groupSize}, {groupSize}, trial.input(in), partial, scratch,
               cl_uint(count));
  trial.launch("reduce", {groupSize}, {groupSize}, partial, total, scratch, cl_uint(groups));
  trial.measure(reduction_source());

  double sum = std::accumulate(in.begin(), in.end(), 0.0);
  expectNear(trial.read(total)[0], sum, 1e-6 * sum, 0);
}

void scan(Trial &trial) {
  std::vector<uint32_t> values = trial.random.words(trial.size(1 << 26, 1 << 15));
  Buffer<uint32_t> sums = launchScan(trial, trial.input(values));
  trial.measure(scan_source());

  std::vector<uint32_t> expected(values.size());
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0U);
  expectEqual(trial.read(sums), expected);
}

void histogram(Trial &trial) {
  std::vector<uint32_t> words = trial.random.words(trial.size(1 << 27, 1 << 16));
  std::vector<uint32_t> expected(256);
  Buffer<uint32_t> bins = trial.output<uint32_t>(expected.size());
  trial.launch("clear", {bins.count}, {}, bins);
  trial.launch("histogram", {trial.size(2048, 8) * groupSize}, {groupSize}, trial.input(words),
               bins, cl_uint(words.size()));
  trial.measure(histogram_source());

  for (uint32_t word : words)
    for (int shift : {0, 8, 16, 24})
      ++expected[word >> shift & 0xff];
  expectEqual(trial.read(bins), expected);
}

void radixSort(Trial &trial) {
  constexpr cl_uint digitBits = 4;
  std::vector<uint32_t> values = trial.random.words(trial.size(1 << 23, 1 << 14));
  size_t count = values.size();
  Buffer<uint32_t> keys = trial.input(values);
  std::array sorted = {trial.output<uint32_t>(count), trial.output<uint32_t>(count)};
  Buffer<uint32_t> counts = trial.output<uint32_t>(count / groupSize << digitBits);
  for (cl_uint shift = 0; shift < 32; shift += digitBits) {
    const Buffer<uint32_t> &next = sorted[shift / digitBits % 2];
    trial.launch("count_digits", {count}, {groupSize}, keys, counts, shift);
    trial.launch("scatter", {count}, {groupSize}, keys, next, launchScan(trial, counts), shift);
    keys = next;
  }
  trial.measure(std::string(scan_source()).append(radix_sort_source()));

  std::ranges::sort(values);
  expectEqual(trial.read(keys), values);
}

} // namespace bench
