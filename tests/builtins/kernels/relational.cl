#include "check.h"

TEST(comparisons) {
  float4 x = HIDE((float4)(1, 2, NAN, -0.0f)), y = HIDE((float4)(2, 1, 1, 0));
  CHECK_ALL(isequal(x, y), (int4)(0, 0, 0, -1));
  CHECK_ALL(isnotequal(x, y), (int4)(-1, -1, -1, 0));
  CHECK_ALL(isgreater(x, y), (int4)(0, -1, 0, 0));
  CHECK_ALL(isgreaterequal(x, y), (int4)(0, -1, 0, -1));
  CHECK_ALL(isless(x, y), (int4)(-1, 0, 0, 0));
  CHECK_ALL(islessequal(x, y), (int4)(-1, 0, 0, -1));
  CHECK_ALL(islessgreater(x, y), (int4)(-1, -1, 0, 0));
  CHECK_ALL(isordered(x, y), (int4)(-1, -1, 0, -1));
  CHECK_ALL(isunordered(x, y), (int4)(0, 0, -1, 0));
  CHECK(isless(x.x, y.x) == 1 && isless(x.y, y.y) == 0);
}

TEST(classes) {
  float8 x = HIDE((float8)(0, -0.0f, FLT_MIN / 2, FLT_MIN, -FLT_MAX, INFINITY, -INFINITY, NAN));
  CHECK_ALL(isnan(x), (int8)(0, 0, 0, 0, 0, 0, 0, -1));
  CHECK_ALL(isinf(x), (int8)(0, 0, 0, 0, 0, -1, -1, 0));
  CHECK_ALL(isfinite(x), (int8)(-1, -1, -1, -1, -1, 0, 0, 0));
  CHECK_ALL(isnormal(x), (int8)(0, 0, 0, -1, -1, 0, 0, 0));
  CHECK_ALL(signbit(x), (int8)(0, -1, 0, 0, -1, 0, -1, 0));
#ifdef cl_khr_fp64
  CHECK_ALL(isinf(convert_double2(x.s45)), (long2)(0, -1));
  CHECK(signbit((double)x.s1) == 1);
#endif
#ifdef cl_khr_fp16
  CHECK_ALL(isnormal(HIDE((half2)(HALF_MIN, HALF_MIN / 2))), (short2)(-1, 0));
#endif
}

TEST(choices) {
  char3 mixed = HIDE((char3)(1, -1, 127));
  CHECK(any(mixed) == 1 && all(mixed) == 0 && any(mixed.xz) == 0 && all(mixed.y) == 1);
  CHECK_ALL(select((char3)4, (char3)5, mixed), (char3)(4, 5, 4));
  CHECK(select(4.0f, 5.0f, HIDE(1)) == 5 && select(4L, 5L, HIDE(0UL)) == 4);
  CHECK(bitselect(HIDE(2.0f), -1.0f, -0.0f) == -2);
}

TEST(shuffles) {
  float4 x = HIDE((float4)(10, 11, 12, 13));
  CHECK_ALL(shuffle(x, HIDE((uint2)(3, 5))), (float2)(13, 11));
  CHECK_ALL(shuffle2(x, -x, HIDE((uint4)(0, 7, 12, 9))), (float4)(10, -13, -10, 11));
  uchar16 ramp = HIDE((uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  CHECK_ALL(shuffle2(ramp, ramp + (uchar)16, HIDE((uchar2)(31, 46))), (uchar2)(31, 14));
}
