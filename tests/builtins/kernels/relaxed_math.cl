#include "check.h"

#define LOOSELY(value, expected) CHECK_NEAR(value, expected, 0x1p-10f)

TEST(relaxed) {
  float x = HIDE(0.75f);
  LOOSELY(sin(x), 0.68163876f);
  LOOSELY(tan(x), 0.93159646f);
  LOOSELY(exp10((float8)x).s7, 5.6234133f);
  LOOSELY(log10(x), -0.12493874f);
#ifdef DEVICE_IS_KNOWN
  // A denormal may count as zero, but as nothing else. lavapipe's own instruction gives -127.
  CHECK(log2(HIDE(0x1p-137f)) < -136.99f);
#endif
  LOOSELY(pow(-x, HIDE(3.0f)), -0.421875f);
  LOOSELY(pow(-x, HIDE(2.0f)), 0.5625f);
  LOOSELY(pown(-x, HIDE(-1)), -1.3333333f);
  LOOSELY(length((float2)(x, 1)), 1.25f);
  LOOSELY(normalize((float2)(x, 1)).y, 0.8f);
}

TEST(native_and_half) {
  float x = HIDE(0.75f);
  LOOSELY(native_cos(x), 0.73168887f);
  LOOSELY(native_exp(x), 2.1170000f);
  LOOSELY(native_log2(x), -0.41503750f);
  LOOSELY(native_powr(x, 1.5f), 0.64951905f);
  LOOSELY(native_divide(3, x), 4.0f);
  LOOSELY(native_recip(x), 1.3333333f);
  LOOSELY(native_rsqrt(x), 1.1547005f);
  LOOSELY(native_sqrt(x), 0.86602540f);
  LOOSELY(half_exp2(x), 1.6817928f);
  LOOSELY(half_recip(x), 1.3333333f);
  LOOSELY(half_divide(3, x), 4.0f);
}
