#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

typedef struct {
  uint checked;
  uint failed_line;
  uint zero;
} Report;

// The scratch buffer starts as zeros, and the kernels of a file run in order.
#define TEST(name) kernel void name(global Report *report, global uint *scratch)

#define CHECK(...)                                                                                 \
  do {                                                                                             \
    report->checked = 1;                                                                           \
    if (!(__VA_ARGS__))                                                                            \
      report->failed_line = __LINE__;                                                              \
  } while (0)

// Hides a value from the optimizer.
#define HIDE(...) (report->zero ? (__typeof__(__VA_ARGS__))7 : (__VA_ARGS__))

#define CHECK_ALL(vector, ...) CHECK(all((vector) == (__VA_ARGS__)))
#define CHECK_NEAR(value, expected, tolerance)                                                     \
  CHECK(fabs((value) - (expected)) <= (tolerance) * fabs(expected))
