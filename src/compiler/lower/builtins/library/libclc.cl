// The functions that come from libclc, and repairs of their edge cases.

#define UNARY(name)                                                                                \
  FROM_LIBCLC EXPORT(real, name)(real x) { return name(x); }
#define BINARY(name, Second)                                                                       \
  FROM_LIBCLC EXPORT(real, name)(real x, Second y) { return name(x, y); }
// For a function that has its argument's sign, which libclc loses for -0.
#define SAME_SIGN(name)                                                                            \
  FROM_LIBCLC EXPORT(real, name)(real x) { return from_bits(bits_of(name(x)) | sign_of(x)); }

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
SAME_SIGN(asin)
UNARY(asinh)
SAME_SIGN(asinpi)
SAME_SIGN(atan)
UNARY(atanh)
SAME_SIGN(atanpi)
UNARY(cosh)
SAME_SIGN(expm1)
UNARY(log1p)
UNARY(sinh)
UNARY(tanh)

// libclc looks at both the bits and the value of an argument, and these must agree. A device
// that flushes denormals after all makes a zero of the product; a plain `x == 0` would be
// optimized away.
HELPER real flushed(real x) {
  bool zero = KEEPS_DENORMALS ? x * (real)0x1p64f == 0 : (bits_of(x) & INFINITY_BITS) == 0;
  return zero ? from_bits(sign_of(x)) : x;
}

FROM_LIBCLC EXPORT(real, cbrt)(real x) { return cbrt(flushed(x)); }
FROM_LIBCLC EXPORT(real, atan2)(real y, real x) { return atan2(flushed(y), flushed(x)); }
FROM_LIBCLC EXPORT(real, atan2pi)(real y, real x) { return atan2pi(flushed(y), flushed(x)); }

FROM_LIBCLC EXPORT(real, cospi)(real x) {
  real result = cospi(x);
  return is_zero(result) ? 0 : result;
}

FROM_LIBCLC EXPORT(real, sinpi)(real x) {
  real result = sinpi(x);
  return is_zero(result) ? from_bits(sign_of(x)) : result;
}

FROM_LIBCLC EXPORT(real, tanpi)(real x) {
  real result = tanpi(x);
  return is_zero(result) ? from_bits(sign_of(is_integer(x / 2) ? x : -x)) : result;
}

FROM_LIBCLC EXPORT(real2, lgamma_r)(real x) {
  int sign;
  real result = lgamma_r(x, &sign);
  return (real2)(result, x <= 0 && is_integer(x) ? 0 : sign);
}

#if BITS == 64
SAME_SIGN(erf)
UNARY(erfc)
BINARY(pown, int)
BINARY(rootn, int)

// A larger exponent changes no power, but overflows inside libclc.
HELPER real bounded(real y) {
  return absolute(y) > 0x1p70 && is_finite(y) ? flip_sign(0x1p70, sign_of(y)) : y;
}

FROM_LIBCLC EXPORT(real, pow)(real x, real y) { return pow(x, bounded(y)); }
FROM_LIBCLC EXPORT(real, powr)(real x, real y) { return powr(x, bounded(y)); }
#endif
