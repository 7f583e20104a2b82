// Taking numbers apart and putting them together with integers, so that denormals and rounding do
// not depend on the device.

typedef enum { NEAREST_EVEN, TOWARD_ZERO, UP, DOWN } Rounding;

// The magnitude is significand * 2^(exponent - PRECISION + 1), and IMPLICIT_BIT is the top bit.
typedef struct {
  word significand;
  int exponent;
} Parts;

HELPER int leading_zeros(word bits) { return __builtin_clzg(bits, BITS); }

// For a number that is finite and not zero.
HELPER Parts split(real x) {
  word bits = bits_of(x) & ~SIGN_BIT;
  int biased = bits >> (PRECISION - 1);
  if (biased != 0)
    return (Parts){(bits & (IMPLICIT_BIT - 1)) | IMPLICIT_BIT, biased - BIAS};
  int shift = leading_zeros(bits) - (BITS - PRECISION);
  return (Parts){bits << shift, 1 - BIAS - shift};
}

// Rounds a magnitude to the bits of a format with the given precision and bias. The significand's
// top bit is the word's second, and has the weight 2^exponent.
HELPER word round_to_format(word significand, int exponent, int precision, int bias, bool nearest,
                            bool away) {
  int biased = exponent + bias;
  if (biased > 2 * bias)
    return ((word)(2 * bias + 1) << (precision - 1)) - !(nearest || away);
  int dropped = BITS - 1 - precision + (biased < 1 ? 1 - biased : 0);
  if (dropped >= BITS)
    return away;
  word kept = significand >> dropped;
  word rest = significand << (BITS - dropped);
  bool up = nearest ? (rest | (kept & 1)) > SIGN_BIT : away && rest != 0;
  return ((word)(biased < 1 ? 0 : biased - 1) << (precision - 1)) + kept + up;
}

// The nearest number to integer * 2^exponent. The integer's top bit must be clear.
EXPORT(real, compose)(word sign, word integer, int exponent) {
  if (integer == 0)
    return from_bits(sign);
  int shift = leading_zeros(integer) - 1;
  return from_bits(sign | round_to_format(integer << shift, exponent - shift + BITS - 2, PRECISION,
                                          BIAS, true, false));
}

HELPER uint narrow(real x, int width, int precision, Rounding rounding) {
  int bias = (1 << (width - precision - 1)) - 1;
  uint infinity = (2 * bias + 1) << (precision - 1);
  bool negative = sign_of(x) != 0;
  uint magnitude = is_nan(x) ? infinity | 1 << (precision - 2) : is_zero(x) ? 0 : infinity;
  if (is_finite_nonzero(x)) {
    Parts parts = split(x);
    magnitude =
        round_to_format(parts.significand << (BITS - 1 - PRECISION), parts.exponent, precision,
                        bias, rounding == NEAREST_EVEN, rounding == (negative ? DOWN : UP));
  }
  return (uint)negative << (width - 1) | magnitude;
}

EXPORT(uint, half_bits)(real x, Rounding rounding) { return narrow(x, 16, 11, rounding); }

#if BITS == 64
EXPORT(float, to_float)(real x, Rounding rounding) { return as_float(narrow(x, 32, 24, rounding)); }
#else
EXPORT(float, from_half_bits)(uint bits) {
  uint magnitude = bits & 0x7fff;
  uint rebiased = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
  float denormal = as_float(rebiased + (1 << 23)) - 0x1p-14f;
  return flip_sign(magnitude < 0x400 ? denormal : as_float(rebiased), bits >> 15 << 31);
}
#endif

EXPORT(real, ldexp)(real x, int n) {
  if (n >= 1 - BIAS && n <= BIAS)
    return x * power_of_two(n);
  if (!is_finite_nonzero(x))
    return x;
  Parts parts = split(x);
  int exponent = parts.exponent + clamp(n, -4 * BIAS, 4 * BIAS);
  return NAME(compose)(sign_of(x), parts.significand, exponent - PRECISION + 1);
}

// The significand as a number from 1 to 2, or scaled by a power of two.
HELPER real significand_of(Parts parts, int exponent) {
  return from_bits(parts.significand + ((word)(BIAS - 1 + exponent) << (PRECISION - 1)));
}

EXPORT(real2, frexp)(real x) {
  if (!is_finite_nonzero(x))
    return (real2)(x, 0);
  Parts parts = split(x);
  return (real2)(flip_sign(significand_of(parts, -1), sign_of(x)), parts.exponent + 1);
}

EXPORT(int, ilogb)(real x) {
  return is_finite_nonzero(x) ? split(x).exponent : is_zero(x) ? FP_ILOGB0 : FP_ILOGBNAN;
}

EXPORT(real, logb)(real x) {
  return is_finite_nonzero(x) ? split(x).exponent : is_zero(x) ? -INFINITY : absolute(x);
}
