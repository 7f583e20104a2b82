// Roots of sums of squares.

EXPORT(real, rsqrt)(real x) {
#if BITS == 64
  if (is_like_float(x))
    return precise_rsqrt(x);
  if (!is_finite_nonzero(x) || sign_of(x))
    return is_zero(x) ? flip_sign(INFINITY, sign_of(x)) : x == INFINITY ? 0 : NAN;
  Parts a = split(x);
  return precise_rsqrt(significand_of(a, a.exponent & 1)) * power_of_two(-(a.exponent >> 1));
#else
  bool tiny = KEEPS_DENORMALS && x < SMALLEST_NORMAL;
  real root = native_rsqrt(tiny ? x * 0x1p64f : x);
  return tiny ? root * 0x1p32f : root;
#endif
}

#define RESCALE BY_TYPE(100, 700)

// Whether a sum of squares has lost nothing to overflow or underflow.
HELPER bool is_trustworthy(real squares) {
  return squares >= BY_TYPE(0x1p-100f, 0x1p-900) && squares < INFINITY;
}

HELPER real sum_of_squares(real4 v) {
  return muladd(v.w, v.w, muladd(v.z, v.z, muladd(v.y, v.y, v.x * v.x)));
}

// The caller passes the sum of squares, since it knows how many lanes count.
EXPORT(real, length)(real squares, real4 v) {
  real scale = 1;
  if (__builtin_expect(!is_trustworthy(squares), false)) {
    int exponent = squares < 1 ? RESCALE : -RESCALE;
    squares = sum_of_squares(v * power_of_two(exponent));
    scale = power_of_two(-exponent);
  }
  return __builtin_elementwise_sqrt(squares) * scale;
}

HELPER real unit_if_infinite(real x) { return is_infinite(x) ? flip_sign(1, sign_of(x)) : 0 * x; }

EXPORT(real4, normalize)(real squares, real4 v) {
  if (__builtin_expect(!is_trustworthy(squares), false)) {
    // The largest lane stays above 2, so no lane underflows unless its result does.
    word top = bits_of(v.x) & INFINITY_BITS;
#pragma unroll
    for (int lane = 1; lane < 4; ++lane)
      top = __builtin_elementwise_max(top, bits_of(v[lane]) & INFINITY_BITS);
    v *= power_of_two(clamp(BIAS + 1 - (int)(top >> (PRECISION - 1)), 1 - BIAS, BIAS));
    if (sum_of_squares(v) == INFINITY)
      v = (real4)(unit_if_infinite(v.x), unit_if_infinite(v.y), unit_if_infinite(v.z),
                  unit_if_infinite(v.w));
    squares = sum_of_squares(v);
    squares = squares == 0 ? 1 : squares;
  }
  return v * rsqrt(squares);
}

EXPORT(real, hypot)(real x, real y) {
  real result = NAME(length)(muladd(x, x, y * y), (real4)(x, y, 0, 0));
  result = x == 0 || y == 0 ? absolute(x) + absolute(y) : result;
  return is_infinite(x) || is_infinite(y) ? INFINITY : result;
}
