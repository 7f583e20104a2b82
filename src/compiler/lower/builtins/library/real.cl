// What the library's parts share. Each part is compiled for the type `real`, which has BITS bits.

#pragma OPENCL FP_CONTRACT OFF

#if BITS == 32
typedef float real;
typedef float2 real2;
typedef float4 real4;
typedef uint word;
typedef int signed_word;
#define BY_TYPE(single, twice) (single)
#define NAME(name) __clast_##name##_f32
#else
typedef double real;
typedef double2 real2;
typedef double4 real4;
typedef ulong word;
typedef long signed_word;
#define BY_TYPE(single, twice) (twice)
#define NAME(name) __clast_##name##_f64
#endif

#define PRECISION BY_TYPE(24, 53)
#define BIAS BY_TYPE(127, 1023)
#define SIGN_BIT ((word)1 << (BITS - 1))
#define IMPLICIT_BIT ((word)1 << (PRECISION - 1))
#define INFINITY_BITS ((word)(2 * BIAS + 1) << (PRECISION - 1))
#define SMALLEST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)

// An exported function becomes a module of its own, with its helpers inlined.
#define EXPORT(type, name) __attribute__((noinline)) type NAME(name)
#define HELPER static __attribute__((always_inline))
// The built-ins that such a function calls are libclc's. Elsewhere they are Clast's.
#define FROM_LIBCLC __attribute__((flatten))

// The compiler answers these for the device.
#define BUILTIN __attribute__((overloadable, const))
BUILTIN bool __clast_fuses_fma(real);
BUILTIN bool __clast_has_accurate_exp2(real);
BUILTIN bool __clast_keeps_denormals(real);
BUILTIN real __clast_close_fma(real, real, real);
// A declaration hides the built-in overloads.
BUILTIN float native_rsqrt(float);
#define FUSES_FMA __clast_fuses_fma((real)0)
#define KEEPS_DENORMALS __clast_keeps_denormals((real)0)
// An fma that is exact where its result is representable, and otherwise almost correctly rounded.
#define close_fma __clast_close_fma

HELPER word bits_of(real x) { return __builtin_astype(x, word); }
HELPER real from_bits(word bits) { return __builtin_astype(bits, real); }
HELPER real absolute(real x) { return __builtin_elementwise_abs(x); }
HELPER word sign_of(real x) { return bits_of(x) & SIGN_BIT; }
HELPER real flip_sign(real x, word sign) { return from_bits(bits_of(x) ^ sign); }
HELPER bool is_infinite(real x) { return absolute(x) == INFINITY; }
HELPER bool is_finite(real x) { return absolute(x) < INFINITY; }
HELPER bool is_nan(real x) { return x != x; }
HELPER bool is_integer(real x) { return __builtin_elementwise_floor(x) == x; }
// By the bits, since a device that flushes denormals compares them equal to zero.
HELPER bool is_zero(real x) { return bits_of(x) << 1 == 0; }
HELPER bool is_finite_nonzero(real x) { return (bits_of(x) & ~SIGN_BIT) - 1 < INFINITY_BITS - 1; }

// For n from 1 - BIAS to BIAS.
HELPER real power_of_two(int n) { return from_bits((word)(n + BIAS) << (PRECISION - 1)); }

// Fused or not, as the device likes.
HELPER real muladd(real a, real b, real c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

#if BITS == 64
// Whether x is positive, and well within the range of float.
HELPER bool is_like_float(double x) { return as_uint2(x).y - ((BIAS - 120U) << 20) < 240U << 20; }

HELPER bool has_size_of_float(double x) {
  return (as_uint2(x).y << 1) - ((BIAS - 120U) << 21) < 240U << 21;
}

// A GPU may spend an addition of doubles on a negation, so the steps below are arranged to need few,
// and do them on the high word.
HELPER double add_to_high_word(double x, uint addend) {
  return as_double((uint2)(as_uint2(x).x, as_uint2(x).y + addend));
}

HELPER double negated(double x) { return add_to_high_word(x, 1U << 31); }

// Estimates go through float. Within its range, moving bits is quicker than converting.
#define REBIAS ((BIAS - 127U) << 20)

HELPER float rough_magnitude(double x) {
  return as_float((as_uint2(x).y - REBIAS) << 3 | as_uint2(x).x >> 29);
}

HELPER double from_estimate(float x) {
  return as_double((uint2)(as_uint(x) << 29, (as_uint(x) >> 3) + REBIAS));
}

// About -1 / x.
HELPER double estimate_negated_recip(double x) {
  return add_to_high_word(from_estimate(native_recip(rough_magnitude(x))),
                          ~as_uint2(x).y & 1U << 31);
}

// One step triples the precision of the estimate.
HELPER double precise_rsqrt(double x) {
  double estimate = from_estimate(native_rsqrt(rough_magnitude(x)));
  double excess = muladd(x, estimate * estimate, -1);
  return muladd(muladd(excess, 0.375, -0.5), excess * estimate, estimate);
}
#endif

// What the rounding of `sum`, which is a + b, has lost.
HELPER real sum_error(real a, real b, real sum) {
  real b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

// Adding this rounds a small value to an integer, which is then found in the low bits.
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)
HELPER int integer_in(real rounded) { return (int)(bits_of(rounded) - bits_of(ROUNDER)); }

HELPER real horner(real x, const real *coefficients, int count) {
  real sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i)
    sum = muladd(sum, x, coefficients[i]);
  return sum;
}

// The coefficients start with the constant one. They are least-squares fits on Chebyshev nodes,
// weighted for the relative error of the function that uses them.
#define POLYNOMIAL(x, ...)                                                                         \
  ({                                                                                               \
    const real coefficients[] = {__VA_ARGS__};                                                     \
    horner(x, coefficients, sizeof(coefficients) / sizeof(real));                                  \
  })
