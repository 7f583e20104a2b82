// The functions that come from libclc.

#define UNARY(name)                                                                                \
  FROM_LIBCLC EXPORT(real, name)(real x) { return name(x); }
#define BINARY(name, Second)                                                                       \
  FROM_LIBCLC EXPORT(real, name)(real x, Second y) { return name(x, y); }

UNARY(acos)
UNARY(acosh)
UNARY(acospi)
UNARY(asin)
UNARY(asinh)
UNARY(asinpi)
UNARY(atan)
UNARY(atanh)
UNARY(atanpi)
UNARY(cbrt)
UNARY(cosh)
UNARY(cospi)
UNARY(expm1)
UNARY(log1p)
UNARY(sinh)
UNARY(sinpi)
UNARY(tanh)
UNARY(tanpi)
BINARY(atan2, real)
BINARY(atan2pi, real)

FROM_LIBCLC EXPORT(real2, lgamma_r)(real x) {
  int sign;
  real result = lgamma_r(x, &sign);
  bool is_pole = x <= 0 && __builtin_elementwise_trunc(x) == x;
  return (real2)(result, is_pole ? 0 : sign);
}

#if BITS == 64
UNARY(erf)
UNARY(erfc)
UNARY(tan)
BINARY(pow, real)
BINARY(pown, int)
BINARY(powr, real)
BINARY(rootn, int)

FROM_LIBCLC EXPORT(real2, sincos)(real x) {
  real cosine;
  real sine = sincos(x, &cosine);
  return (real2)(sine, cosine);
}
#endif
