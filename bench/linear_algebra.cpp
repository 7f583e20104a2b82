#include "benchmarks.h"

#include "support/embedded_file.h"

#include <cmath>

CLAST_EMBEDDED_FILE(triad_source)
CLAST_EMBEDDED_FILE(gemm_source)
CLAST_EMBEDDED_FILE(gemm_half_module)
CLAST_EMBEDDED_FILE(transpose_source)
CLAST_EMBEDDED_FILE(spmv_source)

namespace bench {

void triad(Trial &trial) {
  size_t count = trial.size(1 << 26, 1 << 16);
  std::vector<float> b = trial.random.floats(count, -1, 1);
  std::vector<float> c = trial.random.floats(count, -1, 1);
  Buffer<float> a = trial.output<float>(count);
  trial.launch("triad", {count / 4}, {}, a, trial.input(b), trial.input(c), 3.0F);
  trial.measure(triad_source());

  std::vector<float> result = trial.read(a);
  for (size_t i = 0; i < count; ++i)
    expectNear(result[i], b[i] + 3.0 * c[i], 1e-6, i);
}

void gemm(Trial &trial) {
  size_t n = trial.size(4096, 128);
  std::vector<float> a = trial.random.floats(n * n, -1, 1);
  std::vector<float> b = trial.random.floats(n * n, -1, 1);
  Buffer<float> c = trial.output<float>(n * n);
  trial.launch("gemm", {n, n / 8}, {32, 4}, trial.input(a), trial.input(b), c, cl_int(n));
  trial.measure(gemm_source());

  std::vector<float> result = trial.read(c);
  for (size_t i : trial.samples(n * n, 2000)) {
    double sum = 0;
    for (size_t k = 0; k < n; ++k)
      sum += double{a[i / n * n + k]} * b[k * n + i % n];
    expectNear(result[i], sum, 2e-7 * static_cast<double>(n), i);
  }
}

/// The value of a normal half.
double fromHalf(cl_half bits) {
  return std::ldexp((bits & 0x8000 ? -1 : 1) * (0x400 | (bits & 0x3ff)), (bits >> 10 & 0x1f) - 25);
}

/// Of sixteenths between 0.25 and 2, of either sign, so that every sum is exact.
void gemmHalf(Trial &trial) {
  size_t n = trial.size(4096, 256);
  auto randomMatrix = [&] {
    std::vector<cl_half> values(n * n);
    for (cl_half &value : values)
      value = static_cast<cl_half>(0x3400 + 0x100 * trial.random.below(12));
    for (cl_half &value : values)
      value |= static_cast<cl_half>(0x8000 * trial.random.below(2));
    return values;
  };
  std::vector<cl_half> a = randomMatrix();
  std::vector<cl_half> b = randomMatrix();
  Buffer<float> c = trial.output<float>(n * n);
  trial.launch("gemm_half", {n, n / 128}, {256, 1}, trial.input(a), trial.input(b), c, cl_int(n));
  trial.measure(gemm_half_module());

  std::vector<float> result = trial.read(c);
  for (size_t i : trial.samples(n * n, 2000)) {
    double sum = 0;
    for (size_t k = 0; k < n; ++k)
      sum += fromHalf(a[i / n * n + k]) * fromHalf(b[k * n + i % n]);
    expectNear(result[i], sum, 0, i);
  }
}

void transpose(Trial &trial) {
  size_t width = trial.size(16384, 256);
  size_t height = width / 2;
  std::vector<float> in = trial.random.floats(width * height, 0, 1);
  Buffer<float> out = trial.output<float>(in.size());
  trial.launch("transpose", {width, height / 4}, {32, 8}, trial.input(in), out, cl_int(width),
               cl_int(height));
  trial.measure(transpose_source());

  std::vector<float> result = trial.read(out);
  for (size_t i : trial.samples(in.size(), trial.size(1 << 20, 1 << 15)))
    expectNear(result[i], in[i % height * width + i / height], 0, i);
}

void spmv(Trial &trial) {
  constexpr uint32_t bandWidth = 4096;
  size_t rows = trial.size(1 << 22, 1 << 13);
  std::vector<cl_int> rowStarts = {0};
  std::vector<cl_int> columns;
  for (size_t row = 0; row < rows; ++row) {
    for (uint32_t entries = 1 + trial.random.below(24); entries > 0; --entries)
      columns.push_back(cl_int((row + trial.random.below(bandWidth)) % rows));
    rowStarts.push_back(cl_int(columns.size()));
  }
  std::vector<float> values = trial.random.floats(columns.size(), -1, 1);
  std::vector<float> x = trial.random.floats(rows, -1, 1);
  Buffer<float> y = trial.output<float>(rows);
  trial.launch("spmv", {rows}, {128}, trial.input(rowStarts), trial.input(columns),
               trial.input(values), trial.input(x), y, cl_int(rows));
  trial.measure(spmv_source());

  std::vector<float> result = trial.read(y);
  for (size_t row = 0; row < rows; ++row) {
    double sum = 0;
    for (cl_int i = rowStarts[row]; i < rowStarts[row + 1]; ++i)
      sum += double{values[i]} * x[columns[i]];
    expectNear(result[row], sum, 1e-5, row);
  }
}

} // namespace bench
