#include "check.h"

// clast-ulp measures the scalar functions. These are the other ways to reach them.

TEST(vectors_and_second_results) {
  float3 x = HIDE((float3)(0.75f, -12.5f, 40));
  CHECK_ALL(ldexp(x, 2), x * 4);
  CHECK_ALL(ldexp(x, (int3)(1, -1, 0)), (float3)(1.5f, -6.25f, 40));
  CHECK_ALL(fmax(x, 1.0f), (float3)(1, 1, 40));

  local int3 exponents;
  CHECK_ALL(frexp(x, &exponents), (float3)(0.75f, -0.78125f, 0.625f));
  CHECK_ALL(exponents, (int3)(0, 4, 6));
  global float3 *whole = (global float3 *)scratch;
  CHECK_ALL(fract(x, whole), (float3)(0.75f, 0.5f, 0));
  CHECK_ALL(*whole, (float3)(0, -13, 40));
  CHECK_ALL(modf(x, whole), (float3)(0.75f, -0.5f, 0));
  CHECK_ALL(*whole, (float3)(0, -12, 40));
  int3 quotients;
  CHECK_ALL(remquo(x, (float3)5, &quotients), (float3)(0.75f, -2.5f, 0));
  CHECK_ALL(quotients, (int3)(0, -2, 8));
  float3 cosines;
  CHECK_NEAR(sincos(x, &cosines).z, 0.74511316f, 4 * FLT_EPSILON);
  CHECK_NEAR(cosines.y, 0.99779828f, 4 * FLT_EPSILON);
}

TEST(logarithm_of_gamma) {
  int sign;
  CHECK_NEAR(lgamma_r(HIDE(-2.5f), &sign), -0.05624372f, 1e-4f);
  CHECK(sign == -1);
  CHECK(lgamma_r(HIDE(-3.0f), &sign) == INFINITY && sign == 0);
  CHECK_NEAR(lgamma(HIDE(10.0f)), 12.801827f, 1e-6f);
  CHECK(isnan(nan(HIDE(5U))));
}

TEST(constant_exponents) {
  float x = HIDE(-3.0f);
  CHECK(pow(x, 2.0f) == 9 && pow(x, 7.0f) == -2187 && pown(x, 12) == 531441 && pown(x, 1) == -3);
  CHECK_NEAR(pow(x, -1.0f), -1 / 3.0f, 4 * FLT_EPSILON);
  CHECK_NEAR(pow(-x, 0.5f), 1.7320508f, 4 * FLT_EPSILON);
  CHECK(isnan(pow(x, 0.5f)) && pow(x * INFINITY, 0.5f) == INFINITY);
  CHECK(as_uint(pow(HIDE(-0.0f), 0.5f)) == 0);
}

TEST(divisors_at_the_ends_of_the_range) {
  CHECK_NEAR(HIDE(0x3p126f) / HIDE(0x1p127f), 1.5f, 3 * FLT_EPSILON);
  CHECK_NEAR(HIDE(0x3p126f) / 0x1.8p127f, 1.0f, 3 * FLT_EPSILON);
}

#ifdef cl_khr_fp64
TEST(truncating_a_large_double) {
  double x = HIDE(-123456789.75);
  CHECK((double)(long)x == -123456789 && (double)(int)x == -123456789 && trunc(x) == -123456789);
}
#endif

TEST(intrinsics) {
  float x = HIDE(0.5f);
  CHECK_NEAR(__builtin_elementwise_sin((float2)x).y, 0.47942554f, 4 * FLT_EPSILON);
  CHECK_NEAR(__builtin_elementwise_pow(x, 2.5f), 0.17677670f, 16 * FLT_EPSILON);
  CHECK_NEAR(__builtin_powif(x, HIDE(-3)), 8.0f, 16 * FLT_EPSILON);
  CHECK(__builtin_elementwise_fmod(HIDE(7.25f), x) == 0.25f);
  int exponent;
  CHECK(__builtin_frexpf(x * 12, &exponent) == 0.75f && exponent == 3);
  CHECK(__builtin_ldexpf(x, exponent) == 4);
}
