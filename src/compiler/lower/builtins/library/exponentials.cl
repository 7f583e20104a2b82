// Exponentials and logarithms by polynomials. Vulkan promises too little of the device's own, so
// those serve only where they were probed, and tables are slow on a GPU.

#define LOG2_E BY_TYPE(0x1.715476p0f, 0x1.71547652b82fep0)
#define LOG2_E_LOW BY_TYPE(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)
#define LOG10_E BY_TYPE(0x1.bcb7b2p-2f, 0x1.bcb7b1526e50ep-2)
#define LOG10_E_LOW BY_TYPE(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57)
// The high parts of these two are so short that their products with an exponent are exact.
#define LN_2_HIGH BY_TYPE(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN_2_LOW BY_TYPE(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43)
#define LOG10_2_HIGH BY_TYPE(0x1.344p-2f, 0x1.34413509f8p-2)
#define LOG10_2_LOW BY_TYPE(0x1.3509f8p-18f, -0x1.80433b83b532ap-44)

// Powers of two beyond this are zero or infinite.
#define EXPONENT_LIMIT BY_TYPE(160.0f, 1100.0)

// For |r| up to ln(2) / 2.
HELPER real exp_near_zero(real r) {
#if BITS == 32
  return POLYNOMIAL(r, 1, 1, 0x1.fffff8p-2f, 0x1.55548ep-3f, 0x1.555b98p-5f, 0x1.123bdap-7f,
                    0x1.685168p-10f);
#else
  return POLYNOMIAL(r, 1, 1, 0x1.000000000000cp-1, 0x1.5555555555516p-3, 0x1.555555554fe5fp-5,
                    0x1.1111111120dd7p-7, 0x1.6c16c185ec874p-10, 0x1.a01a014ee7b4bp-13,
                    0x1.a019960993714p-16, 0x1.71ded4ca0ef5ap-19, 0x1.28b0ac705a4dp-22,
                    0x1.adfd8401e73dp-26);
#endif
}

// For |r| up to 1/2.
HELPER real exp2_near_zero(real r) {
#if BITS == 32
  return POLYNOMIAL(r, 1, 0x1.62e43p-1f, 0x1.ebfbd8p-3f, 0x1.c6af76p-5f, 0x1.3b30a6p-7f,
                    0x1.5f0b8cp-10f, 0x1.3f9bcp-13f);
#else
  return POLYNOMIAL(r, 1, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d704a121p-5,
                    0x1.3b2ab6fb9ffaap-7, 0x1.5d87fe78a14cp-10, 0x1.4309130f16a65p-13,
                    0x1.ffcbfc583c87cp-17, 0x1.62bfc7149ecf9p-20, 0x1.b52541a878ffdp-24,
                    0x1.e61c25139d645p-28, 0x1.e943d34d51228p-32);
#endif
}

// Two factors reach the denormals and infinity, and only the second rounds.
HELPER real scale_by(real x, int n) {
  return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

// x is n * log_b(2) + rest.
typedef struct {
  int n;
  real rest;
} Reduction;

// A large or NaN argument stays in `rest`, where it makes the result infinite or NaN.
HELPER Reduction reduce(real x, real log2_b, real unit_high, real unit_low) {
  real limit = EXPONENT_LIMIT / log2_b;
  x = x < -limit ? -limit : x;
  real rounded = muladd(__builtin_elementwise_minimumnum(x, limit), log2_b, ROUNDER);
  real n = rounded - ROUNDER;
  real rest = muladd(n, -unit_high, x);
  return (Reduction){integer_in(rounded), unit_low == 0 ? rest : muladd(n, -unit_low, rest)};
}

#if BITS == 32
#define USES_DEVICE_EXP2 (__clast_has_accurate_exp2(0.0f) && FUSES_FMA && !KEEPS_DENORMALS)
#define DEVICE_EXP2(x) native_exp2(x)
#else
#define USES_DEVICE_EXP2 false
#define DEVICE_EXP2(x) (x)
#endif

// b to the power x, given log2(b) in two positive parts. Past the limit, the device's function
// takes the excess, and so gives zero, infinity or NaN.
HELPER real exp_on_device(real x, real high, real low) {
  real limit = 126 / high;
  real bounded = __builtin_elementwise_maximumnum(__builtin_elementwise_minimumnum(x, limit), -limit);
  real rounded = muladd(bounded, high, ROUNDER);
  real rest = muladd(x, low, muladd(x, high, ROUNDER - rounded));
  return DEVICE_EXP2(rest) * power_of_two(integer_in(rounded));
}

EXPORT(real, exp)(real x) {
  if (USES_DEVICE_EXP2)
    return exp_on_device(x, LOG2_E, LOG2_E_LOW);
  Reduction reduced = reduce(x, LOG2_E, LN_2_HIGH, LN_2_LOW);
  return scale_by(exp_near_zero(reduced.rest), reduced.n);
}

EXPORT(real, exp2)(real x) {
  if (USES_DEVICE_EXP2)
    return DEVICE_EXP2(x);
  Reduction reduced = reduce(x, 1, 1, 0);
  return scale_by(exp2_near_zero(reduced.rest), reduced.n);
}

EXPORT(real, exp10)(real x) {
  if (USES_DEVICE_EXP2)
    return exp_on_device(x, 0x1.a934fp1f, 0x1.2f346ep-24f);
  real ln_10 = BY_TYPE(M_LN10_F, M_LN10);
  Reduction reduced = reduce(x, ln_10 * LOG2_E, LOG10_2_HIGH, LOG10_2_LOW);
  return scale_by(exp_near_zero(reduced.rest * ln_10), reduced.n);
}

// x is 2^exponent * (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2).
typedef struct {
  real exponent;
  real fraction;
} NearOne;

HELPER NearOne near_one(real x) {
  bool tiny = KEEPS_DENORMALS && x < SMALLEST_NORMAL;
  word bits = bits_of(tiny ? x * (real)0x1p64f : x);
  signed_word scale = (bits - bits_of(BY_TYPE(M_SQRT1_2_F, M_SQRT1_2))) & -IMPLICIT_BIT;
  int exponent = (int)(scale >> (PRECISION - 1)) - (tiny ? 64 : 0);
  return (NearOne){exponent, from_bits(bits - scale) - 1};
}

// ln(1 + f) - f.
HELPER real log_tail(real f) {
#if BITS == 32
  return f * f *
         POLYNOMIAL(f, -0x1.fffff8p-2f, 0x1.555558p-2f, -0x1.000432p-2f, 0x1.99a016p-3f,
                    -0x1.5422bp-3f, 0x1.22b8bep-3f, -0x1.0fa384p-3f, 0x1.06b52p-3f, -0x1.325abp-4f);
#else
  // ln(1 + f) is 2 atanh(s), and 2 s is f - f s.
  real inverse = estimate_negated_recip(2 + f);
  real error = muladd(2 + f, inverse, 1);
  real s = negated(f * muladd(inverse, muladd(error, error, error), inverse));
  real series = s * s *
                POLYNOMIAL(s * s, 0x1.5555555555594p-1, 0x1.999999997f73fp-2, 0x1.249249423ac79p-2,
                           0x1.c71c51d6d7e76p-3, 0x1.746647f14b159p-3, 0x1.39a0eaea502f7p-3,
                           0x1.2f0ccd19fb262p-3);
  real half_square = f * f / 2;
  return muladd(s, half_square + series, -half_square);
#endif
}

HELPER real with_log_edges(real x, real result) {
  bool zero = KEEPS_DENORMALS ? x == 0 : absolute(x) < SMALLEST_NORMAL;
  return zero ? -INFINITY : x < 0 ? NAN : x < INFINITY ? result : x;
}

EXPORT(real, log)(real x) {
  NearOne parts = near_one(x);
  real small = muladd(parts.exponent, LN_2_LOW, log_tail(parts.fraction));
  return with_log_edges(x, muladd(parts.exponent, LN_2_HIGH, parts.fraction + small));
}

// log_b(1 + f), given log_b(e) in two parts.
HELPER real log_near_one(real f, real high, real low) {
  return muladd(f, high, muladd(log_tail(f), high, f * low));
}

EXPORT(real, log2)(real x) {
  NearOne parts = near_one(x);
  return with_log_edges(x, parts.exponent + log_near_one(parts.fraction, LOG2_E, LOG2_E_LOW));
}

EXPORT(real, log10)(real x) {
  NearOne parts = near_one(x);
  real small =
      muladd(parts.exponent, LOG10_2_LOW, log_near_one(parts.fraction, LOG10_E, LOG10_E_LOW));
  return with_log_edges(x, muladd(parts.exponent, LOG10_2_HIGH, small));
}
