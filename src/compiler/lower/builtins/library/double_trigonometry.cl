// Sine, cosine and tangent of doubles. libclc's reduce every angle as if it were huge, so they
// serve only for those that are.

#define LARGE_ANGLE 0x1p20

// For x from 0 to LARGE_ANGLE.
HELPER double2 sincos_of_moderate(double x) {
  double rounded = muladd(x, M_2_PI, ROUNDER);
  double n = rounded - ROUNDER;
  // Parts of pi / 2 with 33 bits have exact products.
  double r = muladd(n, -0x1.0b4611a6p-34, muladd(n, -0x1.921fb544p0, x));
  r = muladd(n, -0x1.b839a252049c1p-104, muladd(n, -0x1.3198a2ep-69, r));

  // These are Taylor's series.
  double square = r * r;
  double sine = muladd(r * square,
                       POLYNOMIAL(square, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800,
                                  1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000),
                       r);
  double cosine = POLYNOMIAL(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800,
                             1. / 479001600, -1. / 87178291200, 1. / 20922789888000);
  word quarters = bits_of(rounded);
  return (double2)(flip_sign(quarters & 1 ? cosine : sine, quarters << 62 & SIGN_BIT),
                   flip_sign(quarters & 1 ? sine : cosine, (quarters + 1) << 62 & SIGN_BIT));
}

FROM_LIBCLC EXPORT(double2, sincos_of_large)(double x) {
  double cosine;
  double sine = sincos(x, &cosine);
  return (double2)(sine, cosine);
}

EXPORT(double2, sincos)(double x) {
  double size = absolute(x);
  double2 both = __builtin_expect(size < LARGE_ANGLE, true) ? sincos_of_moderate(size)
                                                            : NAME(sincos_of_large)(size);
  return (double2)(flip_sign(both.x, sign_of(x)), both.y);
}

EXPORT(double, tan)(double x) {
  double2 both = NAME(sincos)(x);
  return both.x / both.y;
}
