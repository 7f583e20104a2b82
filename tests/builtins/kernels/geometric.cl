#include "check.h"

TEST(products) {
  float4 a = HIDE((float4)(1, 2, 3, 4)), b = HIDE((float4)(5, 7, 11, 13));
  CHECK(dot(a, b) == 104 && dot(a.xyz, b.xyz) == 52 && dot(a.y, b.y) == 14);
  CHECK_ALL(cross(a, b), (float4)(1, 4, -3, 0));
  CHECK_ALL(cross(a.xyz, b.xyz), (float3)(1, 4, -3));
}

TEST(lengths_neither_overflow_nor_underflow) {
  float3 v = HIDE((float3)(2, -3, 6));
  CHECK_NEAR(length(v), 7.0f, 4 * FLT_EPSILON);
  CHECK_NEAR(length(v * 0x1p120f), 0x7p120f, 4 * FLT_EPSILON);
  CHECK_NEAR(length(v * 0x1p-120f), 0x7p-120f, 4 * FLT_EPSILON);
  CHECK_NEAR(distance(v.xy, (float2)(5, 1)), 5.0f, 4 * FLT_EPSILON);
  CHECK_NEAR(fast_length(v), 7.0f, 1e-3f);
  CHECK(length(v.y) == 3 && length(v * INFINITY) == INFINITY && length(v * 0) == 0);
#ifdef cl_khr_fp64
  CHECK_NEAR(length(convert_double3(v) * 0x1p1000), 0x7p1000, 4 * DBL_EPSILON);
  CHECK_NEAR(length(convert_double3(v) * 0x1p-1000), 0x7p-1000, 4 * DBL_EPSILON);
#endif
#ifdef cl_khr_fp16
  CHECK(length(convert_half3(v * 1024)) == 7168);
#endif
}

TEST(directions) {
  float2 v = HIDE((float2)(3, -4));
  CHECK_NEAR(normalize(v).y, -0.8f, 4 * FLT_EPSILON);
  CHECK_NEAR(normalize(v * 0x1p120f).x, 0.6f, 4 * FLT_EPSILON);
  CHECK_NEAR(normalize(v * 0x1p-120f).x, 0.6f, 4 * FLT_EPSILON);
  CHECK_NEAR(normalize(v * (float2)(0x1.1234p-40f, 0x1p78f)).x, 0x1.1234p-120f * 3, 4 * FLT_EPSILON);
  CHECK_NEAR(fast_normalize(v).x, 0.6f, 1e-3f);
  CHECK_NEAR(normalize((float3)(v, -INFINITY)).z, -1.0f, 4 * FLT_EPSILON);
  CHECK(all(isnan(normalize((float4)(v, INFINITY, NAN)))));
  CHECK_ALL(normalize(v * 0), (float2)0);
  CHECK_ALL(fast_normalize(v * 0), (float2)0);
  CHECK(normalize(v.y) == -1);
}

TEST(common) {
  float4 x = HIDE((float4)(-2, -0.0f, 0.25f, 3));
  CHECK_ALL(clamp(x, 0.0f, 1.0f), (float4)(0, 0, 0.25f, 1));
  CHECK_ALL(mix(x, (float4)4, 0.5f), (float4)(1, 2, 2.125f, 3.5f));
  CHECK_ALL(step(0.25f, x), (float4)(0, 0, 1, 1));
  CHECK_NEAR(smoothstep(0.0f, 1.0f, x).z, 0.15625f, 1e-5f);
  CHECK_ALL(smoothstep(0.0f, 1.0f, x).xw, (float2)(0, 1));
  CHECK_ALL(as_uint4(sign(x)), as_uint4((float4)(-1, -0.0f, 1, 1)));
  CHECK(sign(HIDE(NAN)) == 0);
}
