#pragma once

#include "trial.h"

#include <array>

namespace bench {

// linear_algebra.cpp
void triad(Trial &trial);
void gemm(Trial &trial);
void gemmHalf(Trial &trial);
void transpose(Trial &trial);
void spmv(Trial &trial);
// primitives.cpp
void reduction(Trial &trial);
void scan(Trial &trial);
void histogram(Trial &trial);
void radixSort(Trial &trial);
// science.cpp
void nbody(Trial &trial);
void fft(Trial &trial);
void blackScholes(Trial &trial);
void coulombDouble(Trial &trial);
// pictures.cpp
void convolution(Trial &trial);
void imageFilter(Trial &trial);
void rayTracer(Trial &trial);
// bytes.cpp
void sha256(Trial &trial);
void parser(Trial &trial);
// untuned.cpp
void untunedSum(Trial &trial);
void columnUpdate(Trial &trial);
void localWeights(Trial &trial);
void linearSearch(Trial &trial);
void runningSum(Trial &trial);

struct Benchmark {
  const char *name;
  void (*run)(Trial &);
  /// Null if every device can run it.
  bool (Driver::*isSupported)() const = nullptr;
};

constexpr auto benchmarks = std::to_array<Benchmark>({
    {"triad", triad},
    {"reduction", reduction},
    {"gemm", gemm},
    {"convolution", convolution},
    {"nbody", nbody},
    {"sha256", sha256},
    {"transpose", transpose},
    {"scan", scan},
    {"histogram", histogram},
    {"radix_sort", radixSort},
    {"spmv", spmv},
    {"fft", fft},
    {"black_scholes", blackScholes},
    {"ray_tracer", rayTracer},
    {"parser", parser},
    {"image_filter", imageFilter, &Driver::hasImages},
    {"coulomb_double", coulombDouble, &Driver::hasDouble},
    {"untuned_sum", untunedSum},
    {"column_update", columnUpdate},
    {"local_weights", localWeights},
    {"linear_search", linearSearch},
    {"running_sum", runningSum},
    {"gemm_half", gemmHalf, &Driver::hasMatrices},
});

} // namespace bench
