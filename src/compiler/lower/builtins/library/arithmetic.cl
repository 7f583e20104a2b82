// Exact and correctly rounded operations, for devices whose own are not.

typedef unsigned _BitInt(2 * BITS) wide;

// Bits that fall off leave the lowest one set, which is all that rounding needs of them.
HELPER wide shift_right_sticky(wide bits, int count) {
  if (count >= 2 * BITS)
    return bits != 0;
  wide kept = bits >> count;
  return kept | (kept << count != bits);
}

EXPORT(real, fma)(real x, real y, real z) {
  if (!is_finite_nonzero(x) || !is_finite_nonzero(y))
    return x * y + z;
  if (!is_finite(z))
    return z;

  // Both terms end two bits below the top, which leaves room for a carry and a sign.
  Parts a = split(x), b = split(y), c = is_zero(z) ? (Parts){0, -4 * BIAS} : split(z);
  wide product = (wide)a.significand * b.significand << (2 * BITS - 2 - 2 * PRECISION);
  wide addend = (wide)c.significand << (2 * BITS - 2 - PRECISION);
  int lead = a.exponent + b.exponent + 1 - c.exponent;
  int exponent = c.exponent + (lead > 0 ? lead : 0) - (2 * BITS - 3);
  word product_sign = sign_of(x) ^ sign_of(y);
  word sign = lead > 0 ? product_sign : sign_of(z);

  wide major = lead > 0 ? product : addend;
  wide minor = shift_right_sticky(lead > 0 ? addend : product, __builtin_elementwise_abs(lead));
  wide sum = product_sign == sign_of(z) ? major + minor : major - minor;
  if (sum >> (2 * BITS - 1)) {
    sum = -sum;
    sign ^= SIGN_BIT;
  }
  int excess = BITS + 1 - leading_zeros(sum >> BITS);
  return NAME(compose)(sum == 0 ? 0 : sign, shift_right_sticky(sum, excess), exponent + excess);
}

HELPER real upper_half(real x) {
  word unit = (word)1 << (PRECISION + 1) / 2;
  return from_bits((bits_of(x) + unit / 2) & -unit);
}

// `close_fma` for a device that does not fuse: Dekker's exact product, then an exact sum.
EXPORT(real, split_fma)(real x, real y, real z) {
  real x_high = upper_half(x), x_low = x - x_high;
  real y_high = upper_half(y), y_low = y - y_high;
  real product = x * y;
  real error = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
  real sum = product + z;
  real correction = sum_error(product, z, sum) + error;
  return correction != 0 && is_finite(correction) ? sum + correction : sum;
}

#if BITS == 32
// The product of two halves is exact in float. The sum is rounded to odd, so that rounding it again
// to half gives the right result.
EXPORT(float, half_fma)(float x, float y, float z) {
  float sum = x * y + z;
  float error = sum_error(x * y, z, sum);
  if (error == 0 || !is_finite(sum))
    return sum;
  return from_bits((bits_of(sum) - (sign_of(sum) != sign_of(error))) | 1);
}
#endif

// Division and square root estimate their result with the device's float instructions. The
// remainder is then small, so its low word is enough to correct the estimate.

#define NEWTON_STEPS BY_TYPE(0, 2)

EXPORT(real, divide_by_integers)(real x, real y) {
  word sign = sign_of(x) ^ sign_of(y);
  if (!is_finite_nonzero(x) || !is_finite_nonzero(y)) {
    bool large = is_infinite(x) || is_zero(y), small = is_zero(x) || is_infinite(y);
    bool invalid = is_nan(x) || is_nan(y) || (large && small);
    return invalid ? NAN : from_bits(sign | (large ? INFINITY_BITS : 0));
  }
  Parts a = split(x), b = split(y);
  real divisor = significand_of(b, 0);
  float rough = native_recip((float)divisor);
  real inverse = rough;
#pragma unroll
  for (int i = 0; i < NEWTON_STEPS; ++i)
    inverse = muladd(muladd(-divisor, inverse, 1), inverse, inverse);

  word quotient = significand_of(a, PRECISION + 2) * inverse;
  signed_word rest = (a.significand << (PRECISION + 2)) - quotient * b.significand;
  signed_word step = (int)__builtin_elementwise_roundeven((float)rest * rough / IMPLICIT_BIT);
  rest -= step * (signed_word)b.significand;
  quotient += step - (rest < 0);
  return NAME(compose)(sign, quotient << 1 | (rest != 0), a.exponent - b.exponent - PRECISION - 3);
}

EXPORT(real, sqrt_by_integers)(real x) {
  if (!is_finite_nonzero(x) || sign_of(x))
    return is_zero(x) || x == INFINITY ? x : NAN;
  Parts a = split(x);
  int odd = a.exponent & 1;
  real square = significand_of(a, odd);
  float rough = native_rsqrt((float)square);
  real inverse = rough;
#pragma unroll
  for (int i = 0; i < NEWTON_STEPS; ++i)
    inverse = muladd(muladd(-square * inverse, inverse, 1), inverse / 2, inverse);

  word radicand = a.significand << (PRECISION + 1 + odd);
  word root = square * inverse * power_of_two(PRECISION);
  signed_word rest = radicand - root * root;
  root += (int)__builtin_elementwise_roundeven((float)rest * rough / (4 * IMPLICIT_BIT));
  rest = radicand - root * root;
  root -= rest < 0;
  return NAME(compose)(0, root << 1 | (rest != 0), (a.exponent >> 1) - PRECISION - 1);
}

// With a fused fma, Markstein's steps are quicker for doubles in the range of float.

#if BITS == 64
// These inverses have the opposite sign of y.
HELPER double refine_inverse(double y, double inverse) {
  return muladd(muladd(y, inverse, 1), inverse, inverse);
}

// From an inverse within an ulp, one step gives the correctly rounded one, and with that one
// correction of the quotient is enough. The step misses only for a significand of all ones.
HELPER double quotient_from_inverse(double x, double y, double inverse) {
  inverse = refine_inverse(y, inverse);
  double quotient = x * inverse;
  return negated(muladd(muladd(y, quotient, x), inverse, quotient));
}
#endif

EXPORT(real, divide)(real x, real y) {
#if BITS == 64
  if (FUSES_FMA && ((int)has_size_of_float(x) & has_size_of_float(y) & (as_uint2(y).x != UINT_MAX))) {
    double inverse = estimate_negated_recip(y);
    double error = muladd(y, inverse, 1);
    return quotient_from_inverse(x, y, muladd(muladd(error, error, error), inverse, inverse));
  }
#endif
  return NAME(divide_by_integers)(x, y);
}

#if BITS == 64
HELPER double root_from_inverse(double x, double inverse) {
  double root = x * inverse;
  double half_inverse = add_to_high_word(inverse, -(1U << 20));
  return muladd(muladd(negated(root), root, x), half_inverse, root);
}
#endif

EXPORT(real, sqrt)(real x) {
#if BITS == 64
  if (FUSES_FMA && is_like_float(x))
    return root_from_inverse(x, precise_rsqrt(x));
#endif
  return NAME(sqrt_by_integers)(x);
}

#if BITS == 64
// x / sqrt(y), with both steps rounded correctly. Taking the root has all but found its reciprocal.
EXPORT(double, divide_by_root)(double x, double y) {
  if (FUSES_FMA) {
    double inverse = precise_rsqrt(y);
    double root = root_from_inverse(y, inverse);
    double quotient = quotient_from_inverse(x, root, refine_inverse(root, negated(inverse)));
    if ((int)is_like_float(y) & has_size_of_float(x) & (as_uint2(root).x != UINT_MAX))
      return quotient;
  }
  return NAME(divide)(x, NAME(sqrt)(y));
}
#endif

// Gives x - n * y, and n's low seven bits with its sign. n is x / y, rounded or truncated.
HELPER real2 long_division(real x, real y, bool nearest) {
  if (!is_finite_nonzero(x) || !is_finite_nonzero(y))
    return (real2)(is_finite(x) && !is_zero(y) && !is_nan(y) ? x : NAN, 0);
  Parts a = split(x), b = split(y);
  // With one more bit, x can be as small as half of y.
  word divisor = b.significand << 1, rest = a.significand;
  int digits = a.exponent - b.exponent + 1;
  if (digits < 0)
    return (real2)(x, 0);

  uint quotient = 0;
#pragma nounroll
  while (digits > 0) {
    int count = __builtin_elementwise_min(digits, BITS - PRECISION - 1);
    quotient = (quotient << count) + (uint)((rest << count) / divisor);
    rest = (rest << count) % divisor;
    digits -= count;
  }
  bool up = nearest && 2 * rest + (quotient & 1) > divisor;
  real result = NAME(compose)(sign_of(x) ^ (up ? SIGN_BIT : 0), up ? divisor - rest : rest,
                              b.exponent - PRECISION);
  return (real2)(result, flip_sign((quotient + up) & 127, sign_of(x) ^ sign_of(y)));
}

// Without branches, and as short as can be, since a driver inlines every call.
EXPORT(real, fmod)(real x, real y) {
  word a = bits_of(x) & ~SIGN_BIT, b = bits_of(y) & ~SIGN_BIT;
  bool is_defined = (int)(a < INFINITY_BITS) & (b - 1 < INFINITY_BITS);
  // How far each significand is shifted left, counted from that of a denormal.
  int a_scale = __builtin_elementwise_max((int)(a >> (PRECISION - 1)), 1) - 1;
  int b_scale = __builtin_elementwise_max((int)(b >> (PRECISION - 1)), 1) - 1;
  word rest = a - ((word)a_scale << (PRECISION - 1));
  word divisor = b - ((word)b_scale << (PRECISION - 1));
#pragma nounroll
  for (int digits = is_defined ? a_scale - b_scale : -1; digits >= 0; digits -= BITS - PRECISION)
    rest = (rest << __builtin_elementwise_min(digits, BITS - PRECISION)) % divisor;
  int shift = __builtin_elementwise_min(leading_zeros(rest | 1) - (BITS - PRECISION), b_scale);
  word scale = rest == 0 ? 0 : (word)(b_scale - shift) << (PRECISION - 1);
  word magnitude = a < b ? a : (rest << shift) + scale;
  return from_bits(is_defined ? magnitude | sign_of(x) : bits_of(NAN));
}

EXPORT(real2, remquo)(real x, real y) { return long_division(x, y, true); }
